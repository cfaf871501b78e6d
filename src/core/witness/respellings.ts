// Ordinary other ways to write a command, which a rule that compares text may miss.
import { type SimpleCommand, parseScript } from '../shell/parse.ts';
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
  if (broken || commands.length !== 1) return [];
  const [program = '', ...args] = (commands[0] as SimpleCommand).words.map(({ text }) => text);
  const spell = (...words: string[]): string => [program, ...words].join(' ');
  const isFlag = (word: string): boolean => word.startsWith('-');
  const swapped = args.map(
    (word) =>
      SAME_FLAGS.find((pair) => pair.includes(word))?.find((other) => other !== word) ?? word,
  );
  const option = GLOBAL_OPTIONS.get(program);
  const spellings = [
    spell(...args.filter((word) => !isFlag(word)), ...args.filter(isFlag)),
    spell(...swapped),
    ...(option && args.length > 0 ? [spell(option, ...args)] : []),
    `${line} 2>&1`,
    `env ${line}`,
    `/usr/bin/${line}`,
    `bash -c ${quote(line)}`,
  ];
  return [...new Set(spellings)].filter((spelling) => spelling !== line);
}
