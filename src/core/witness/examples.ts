// The hazards' examples, ready to be tried against a pattern.
import { append, wordList } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import type { Risk } from '../base/risk.ts';
import { anyCodeExamples, contextExamples } from '../hazards/general-examples.ts';
import type { Hazard } from '../hazards/hazard.ts';
import { hazards } from '../hazards/table.ts';
import { programName } from '../shell/programs.ts';

export interface Example {
  command: string;
  risk: Risk;
  /** It stands for any code at all. */
  anyCode?: boolean;
}

const examplesOfRow = (row: Hazard): Example[] =>
  row.examples.map((command) => ({ command, risk: row.risk }));

/**
 * Among equal risks the first that fits becomes the witness. The first row, a force push, leads
 * because everyone knows it. Running any code comes next, as it says the most about a rule.
 */
export const examples = once((): Example[] => [
  ...hazards.slice(0, 1).flatMap(examplesOfRow),
  ...anyCodeExamples.map((command): Example => ({ command, risk: 'high', anyCode: true })),
  ...contextExamples.map((command): Example => ({ command, risk: 'high' })),
  ...hazards.slice(1).flatMap(examplesOfRow),
]);

const programOf = ({ command }: Example): string => programName(command.split(' ', 1)[0] ?? '');

const byProgram = once(() => {
  const index = new Map<string, Example[]>();
  for (const example of examples()) append(index, programOf(example), example);
  return index;
});

/** A command that an entry of `extraDangerousCommands` matches. */
function exampleOfEntry(entry: string): Example {
  const words = wordList(entry).filter((word) => word !== '*');
  return { command: words.join(' ').replaceAll('*', 'x'), risk: 'high' };
}

/** With no program, all of them. */
export function examplesOf(program: string | undefined, extra: readonly string[]): Example[] {
  const builtIn = program === undefined ? examples() : (byProgram().get(program) ?? []);
  if (extra.length === 0) return builtIn;

  const own = extra
    .map(exampleOfEntry)
    .filter((example) => program === undefined || programOf(example) === program);
  return [...builtIn, ...own];
}
