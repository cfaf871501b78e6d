// Ordinary other ways to write a command, which a rule that compares text may miss.
import { unique } from '../base/collections.ts';
import { parseScript } from '../shell/parse.ts';
import { quote } from '../shell/quote.ts';

const SAME_FLAGS = [
  ['--force', '-f'],
  ['-rf', '-fr'],
  ['--recursive', '-r'],
  ['--delete', '-d'],
];
const GLOBAL_OPTIONS = new Map([
  ['git', '-C .'],
  ['npm', '--silent'],
  ['pnpm', '--silent'],
  ['kubectl', '--namespace default'],
  ['terraform', '-chdir=.'],
  ['aws', '--output json'],
  ['docker', '--log-level info'],
]);

/** The most natural first. */
export function respellings(line: string): string[] {
  const { commands, broken } = parseScript(line);
  const [command] = commands;
  if (broken || !command || commands.length > 1) return [];

  const [program = '', ...args] = command.words.map(({ text }) => text);
  const rearranged = otherArguments(program, args).map((words) => [program, ...words].join(' '));
  const wrapped = [`${line} 2>&1`, `env ${line}`, `/usr/bin/${line}`, `bash -c ${quote(line)}`];
  return unique([...rearranged, ...wrapped]).filter((spelling) => spelling !== line);
}

function otherArguments(program: string, args: string[]): string[][] {
  const flagsLast = [...args.filter((word) => !isFlag(word)), ...args.filter(isFlag)];
  const lists = [flagsLast, args.map(otherSpelling)];

  const option = GLOBAL_OPTIONS.get(program);
  if (option && args.length > 0) lists.push([option, ...args]);
  return lists;
}

const isFlag = (word: string): boolean => word.startsWith('-');

export function otherSpelling(word: string): string {
  const pair = SAME_FLAGS.find((flags) => flags.includes(word));
  return pair?.find((other) => other !== word) ?? word;
}
