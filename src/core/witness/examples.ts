// The hazards' examples, ready to be tried against a pattern.
import { append, wordList } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import type { Risk } from '../base/risk.ts';
import { anyCodeExamples, contextExamples } from '../hazards/code.ts';
import { hazards } from '../hazards/table.ts';
import { programName } from '../shell/invocations.ts';

export interface Example {
  command: string;
  risk: Risk;
  /** It stands for any code at all. */
  anyCode?: boolean;
}

export const examples = once((): Example[] => [
  ...hazards
    .slice(0, 1)
    .flatMap(({ risk, examples: own }) => own.map((command) => ({ command, risk }))),
  ...anyCodeExamples.map((command): Example => ({ command, risk: 'high', anyCode: true })),
  ...contextExamples.map((command): Example => ({ command, risk: 'high' })),
  ...hazards
    .slice(1)
    .flatMap(({ risk, examples: own }) => own.map((command) => ({ command, risk }))),
]);

const programOf = ({ command }: Example): string => programName(command.split(' ', 1)[0] ?? '');

const byProgram = once(() => {
  const index = new Map<string, Example[]>();
  for (const example of examples()) append(index, programOf(example), example);
  return index;
});

const usersExamples = (entries: readonly string[]): Example[] =>
  entries.map((entry) => ({
    command: wordList(entry)
      .filter((word) => word !== '*')
      .join(' ')
      .replaceAll('*', 'x'),
    risk: 'high',
  }));

/** With no program, all of them. */
export function examplesOf(program: string | undefined, extra: readonly string[]): Example[] {
  const builtIn = program === undefined ? examples() : (byProgram().get(program) ?? []);
  return extra.length === 0
    ? builtIn
    : [
        ...builtIn,
        ...usersExamples(extra).filter(
          (example) => program === undefined || programOf(example) === program,
        ),
      ];
}
