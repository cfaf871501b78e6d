// A row covers more subcommands than it has examples for. The rest borrow their arguments, so
// that no grant is rated below a command that it allows.
import { atLeast } from '../base/risk.ts';
import type { Row } from '../hazards/hazard.ts';
import { hazardsFor, hazardsOf } from '../hazards/table.ts';
import { invocationsOf } from '../shell/invocations.ts';
import { afterProgram } from './continuations.ts';
import type { Example } from './examples.ts';

function firstMatching(row: Row, commands: readonly string[]): Example[] {
  const command = commands.find((each) => {
    const matched: Row[] = invocationsOf(each).list.flatMap(hazardsOf);
    return matched.includes(row);
  });
  return command === undefined ? [] : [{ command, risk: row.risk }];
}

/**
 * For a subcommand that a rule names. Not every program of a row has each of its subcommands, so
 * none is offered that the rule does not vouch for.
 */
export function borrowForSubcommand(
  program: string,
  subcommand: string,
  own: readonly Example[],
): Example[] {
  return hazardsFor(program).flatMap((row) => {
    const lacksExample = (start: string): boolean =>
      !own.some(
        ({ command, risk }) => `${command} `.startsWith(`${start} `) && atLeast(risk, row.risk),
      );

    return choicesOf(row)
      .filter((choice) => `${choice} `.startsWith(`${subcommand} `) && !choice.includes('*'))
      .map((choice) => `${program} ${choice}`)
      .filter(lacksExample)
      .flatMap((start) => {
        const withArguments = argumentsOf(row).map((rest) => start + rest);
        return firstMatching(row, [start, ...withArguments]);
      });
  });
}

const choicesOf = ({ subcommand }: Row): string[] => subcommand?.split('|') ?? [];

/** What follows the subcommand in each of the row's examples. */
function argumentsOf(row: Row): string[] {
  return row.examples.map(afterProgram).flatMap((rest) => {
    const choice = choicesOf(row).find((each) => rest.startsWith(`${each} `));
    return choice === undefined ? [] : rest.slice(choice.length);
  });
}
