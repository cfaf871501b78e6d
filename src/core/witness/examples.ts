// The hazards' examples, ready to be tried against a pattern. They are looked up by program, so
// that only the tables which a policy touches are built.
import { groupBy, unique, wordList } from '../base/collections.ts';
import { memoize, memoizeByAll, once } from '../base/memo.ts';
import type { Risk } from '../base/risk.ts';
import { anyCodeExamples, contextExamples } from '../hazards/general-examples.ts';
import type { Hazard, Row } from '../hazards/hazard.ts';
import { TABLES, allHazards, hazardsFor } from '../hazards/table.ts';
import type { Invocation } from '../shell/invocations.ts';
import { programName } from '../shell/programs.ts';
import { borrowForSubcommand } from './borrowed-examples.ts';
import { mayFollow } from './continuations.ts';
import { programExamples } from './program-examples.ts';

export interface Example {
  command: string;
  risk: Risk;
  /** It stands for any code at all. */
  anyCode?: boolean;
}

export function programOf(command: string): string {
  const end = command.indexOf(' ');
  return programName(end < 0 ? command : command.slice(0, end));
}

const generalExamples = once((): Example[] => [
  ...anyCodeExamples.map((command): Example => ({ command, risk: 'high', anyCode: true })),
  ...contextExamples.map((command): Example => ({ command, risk: 'high' })),
]);

const generalByProgram = once(() =>
  groupBy(generalExamples(), ({ command }) => programOf(command)),
);

const examplesOfRow = (row: Hazard): Example[] =>
  row.examples.map((command) => ({ command, risk: row.risk }));

const isForcePush = ({ id }: Row): boolean => id === 'git-force-push';

/**
 * Among equal risks the first that fits becomes the witness. A force push leads because everyone
 * knows it. Running any code comes next, as it says the most about a rule.
 */
function inOrder(rows: readonly Row[], general: readonly Example[]): Example[] {
  return [
    ...rows.filter(isForcePush).flatMap(examplesOfRow),
    ...general,
    ...rows.filter((row) => !isForcePush(row)).flatMap(examplesOfRow),
  ];
}

export const examples = once(() => inOrder(allHazards(), generalExamples()));

const examplesOfProgram = memoize((program): Example[] => {
  const related = inOrder(hazardsFor(program), generalByProgram().get(program) ?? []);
  const own = related.filter(({ command }) => programOf(command) === program);
  return [...own, ...programExamples(program)];
});

/** A command that an entry of `extraDangerousCommands` matches. */
function exampleOfEntry(entry: string): Example {
  const words = wordList(entry).filter((word) => word !== '*');
  return { command: words.join(' ').replaceAll('*', 'x'), risk: 'high' };
}

/** With no program, all of them. */
export function examplesOf(program: string | undefined, extra: readonly string[]): Example[] {
  const builtIn = program === undefined ? examples() : examplesOfProgram(program);
  return withListed(builtIn, program, extra);
}

function withListed(
  builtIn: Example[],
  program: string | undefined,
  extra: readonly string[],
): Example[] {
  if (extra.length === 0) return builtIn;

  const own = extra
    .map(exampleOfEntry)
    .filter(({ command }) => program === undefined || programOf(command) === program);
  return [...builtIn, ...own];
}

const examplesOfSubcommand = memoizeByAll((program: string, subcommand: string): Example[] => {
  const own = examplesOfProgram(program);
  const all = [...own, ...borrowForSubcommand(program, subcommand, own)];
  return all.filter((example) => mayFollow(example, program, subcommand));
});

/** The examples that may go on from what a rule has begun. */
export function examplesFor(begun: Invocation, extra: readonly string[]): Example[] {
  const {
    program,
    operands: [subcommand],
  } = begun;
  if (subcommand === undefined) return examplesOf(program, extra);
  return withListed(examplesOfSubcommand(program, subcommand), program, extra);
}

const knownPrograms = once(() => [
  ...generalByProgram().keys(),
  ...TABLES.flatMap(({ programs }) => wordList(programs)),
]);

/** The examples of every program that a command which starts with this text may call. */
export function examplesAfter(start: string, extra: readonly string[]): Example[] {
  if (start === '') return examplesOf(undefined, extra);
  if (start.includes(' ')) return examplesOf(programOf(start), extra);

  const stem = programName(start);
  const programs = [...knownPrograms(), ...extra.map(programOf)];
  return unique(programs.filter((program) => program.startsWith(stem))).flatMap((program) =>
    examplesOf(program, extra),
  );
}
