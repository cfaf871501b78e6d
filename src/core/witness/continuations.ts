// How a command that a rule has begun can go on so as to do the harm of an example.
import { wordSet } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';
import { hasFlag } from '../shell/arguments.ts';
import { type Invocation, invocationsOf } from '../shell/invocations.ts';
import { type Word, parseScript } from '../shell/parse.ts';
import { SHELLS } from '../shell/programs.ts';
import type { Example } from './examples.ts';
import { hasOnlySettings } from './interpreter-settings.ts';
import { otherSpelling } from './respellings.ts';

export interface Continuation {
  words: string;
  /** The example's flags are put after other operands than its own, where they may mean nothing. */
  grafted?: boolean;
}

/** Their first operand is a mode or an owner, and a second one would be taken for a file. */
const FIRST_OPERAND_IS_SETTING = /^ch(mod|own|grp)$/;
/** Their first operand is the database, for which any other will do. */
const OPENS_DATABASE = /^(sqlite3|duckdb)$/;
const HARMLESS_FLAG = /^(-y|--yes|-u|-q|--quiet)$/;
/** The words after their script belong to that script. */
const INTERPRETERS = wordSet(
  'python py node deno bun tsx ts-node ruby perl php lua rscript osascript awk gawk julia',
);

/** The same examples are tried on rule after rule. */
const invocationsOfExample = memoize(invocationsOf);

const isFlag = ({ value }: Word): boolean => value.startsWith('-');

/** The words of an example that can follow what a rule has begun, if any can. */
export function continuationOf(example: Example, begun: Invocation): Continuation | undefined {
  const { command, anyCode } = example;
  const rest = afterProgram(command);
  if (begun.words.length === 0) return rest === command ? undefined : { words: rest };
  if (anyCode && hasOnlySettings(begun)) return { words: rest };
  if (OPENS_DATABASE.test(begun.program) && begun.operands.length === 1) {
    return { words: textOf(argumentsOf(command).slice(1)) };
  }
  if (hasOtherSubcommand(rest, begun.operands[0])) return undefined;

  const args = argumentsOf(command);
  const same = invocationsOfExample(command).list.find(({ program }) => program === begun.program);
  const operands = same?.operands ?? [];
  const isCode = anyCode === true || INTERPRETERS.has(begun.program) || SHELLS.has(begun.program);

  if (begun.operands.every((operand, index) => operands[index] === operand)) {
    if (isCode && hasOtherWords(begun, args)) return undefined;
    return { words: textOf(notYetGiven(withoutRefspecs(args, begun), begun)) };
  }

  // `python script.py -c …` runs the script, whatever follows it.
  if (isCode || !args.some(isFlag)) return undefined;
  const replaced = operands.slice(0, begun.operands.length);
  return { words: textOf(notYetGiven(graft(args, replaced, begun.program), begun)), grafted: true };
}

/** False where no command with this first operand can go on as the example does. */
export function mayFollow({ command, anyCode }: Example, program: string, first: string): boolean {
  if (anyCode === true || OPENS_DATABASE.test(program)) return true;
  return !hasOtherSubcommand(afterProgram(command), first);
}

/** A command of one word comes back whole. */
export const afterProgram = (command: string): string => command.slice(command.indexOf(' ') + 1);

/** Most examples are for another subcommand, which shows without parsing them. */
function hasOtherSubcommand(rest: string, subcommand: string | undefined): boolean {
  if (subcommand === undefined || rest.startsWith('-')) return false;
  const next = rest[subcommand.length] ?? ' ';
  return next !== ' ' || !rest.startsWith(subcommand);
}

/** The example's flags, with the operands that the rule's own do not take the place of. */
function graft(
  args: readonly Word[],
  replaced: readonly string[],
  program: string,
): readonly Word[] {
  const firstFlag = args.findIndex(isFlag);
  // A program without subcommands, such as `rm`, takes any number of operands.
  if (firstFlag === 0 && !FIRST_OPERAND_IS_SETTING.test(program)) return args;

  const rest = args.slice(firstFlag);
  if (rest.some(({ value }) => value === '--')) return rest;
  return rest.filter(({ value }) => !replaced.includes(value));
}

/** `git push --all` takes a remote, and refuses a branch. */
function withoutRefspecs(args: readonly Word[], begun: Invocation): readonly Word[] {
  const pushesAll = begun.operands[0] === 'push' && hasFlag(begun, '--all', '--mirror');
  return pushesAll ? args.filter((word) => isFlag(word) || word.value === 'origin') : args;
}

function notYetGiven(args: readonly Word[], { words }: Invocation): Word[] {
  return args.filter(
    ({ value }) => !words.includes(value) && !words.includes(otherSpelling(value)),
  );
}

function argumentsOf(line: string): Word[] {
  const outermost = parseScript(line).commands.find(({ substituted }) => !substituted);
  return outermost?.words.slice(1) ?? [];
}

/** Whether the rule has a word that the example lacks, and that could change what it does. */
function hasOtherWords({ words }: Invocation, args: readonly Word[]): boolean {
  return words.some(
    (word) => !HARMLESS_FLAG.test(word) && !args.some(({ value }) => value === word),
  );
}

const textOf = (words: readonly Word[]): string => words.map(({ text }) => text).join(' ');
