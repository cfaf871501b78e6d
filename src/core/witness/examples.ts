// The hazards' examples, ready to be tried against a pattern.
import { groupBy, wordList } from '../base/collections.ts';
import { memoize, once } from '../base/memo.ts';
import type { Risk } from '../base/risk.ts';
import { anyCodeExamples, contextExamples } from '../hazards/general-examples.ts';
import type { Row } from '../hazards/hazard.ts';
import { allHazards, hazardsFor } from '../hazards/table.ts';
import { programName } from '../shell/programs.ts';

export interface Example {
  command: string;
  risk: Risk;
  /** It stands for any code at all. */
  anyCode?: boolean;
}

const examplesOfRow = (row: Row): Example[] =>
  row.examples.map((command) => ({ command, risk: row.risk }));

/**
 * Among equal risks the first that fits becomes the witness. The first row, a force push, leads
 * because everyone knows it. Running any code comes next, as it says the most about a rule.
 */
function inOrder(rows: readonly Row[], general: readonly Example[]): Example[] {
  const leads = (row: Row): boolean => row.id === 'git-force-push';
  return [
    ...rows.filter(leads).flatMap(examplesOfRow),
    ...general,
    ...rows.filter((row) => !leads(row)).flatMap(examplesOfRow),
  ];
}

const generalExamples = once((): Example[] => [
  ...anyCodeExamples.map((command): Example => ({ command, risk: 'high', anyCode: true })),
  ...contextExamples.map((command): Example => ({ command, risk: 'high' })),
]);

export const examples = once(() => inOrder(allHazards(), generalExamples()));

const programOf = ({ command }: Example): string => programName(command.split(' ', 1)[0] ?? '');

const generalByProgram = once(() => groupBy(generalExamples(), programOf));

/** Builds only the tables that cover the program. */
const byProgram = memoize((program): Example[] => {
  const all = inOrder(hazardsFor(program), generalByProgram().get(program) ?? []);
  return all.filter((example) => programOf(example) === program);
});

/** A command that an entry of `extraDangerousCommands` matches. */
function exampleOfEntry(entry: string): Example {
  const words = wordList(entry).filter((word) => word !== '*');
  return { command: words.join(' ').replaceAll('*', 'x'), risk: 'high' };
}

/** With no program, all of them. */
export function examplesOf(program: string | undefined, extra: readonly string[]): Example[] {
  const builtIn = program === undefined ? examples() : byProgram(program);
  if (extra.length === 0) return builtIn;

  const own = extra
    .map(exampleOfEntry)
    .filter((example) => program === undefined || programOf(example) === program);
  return [...builtIn, ...own];
}
