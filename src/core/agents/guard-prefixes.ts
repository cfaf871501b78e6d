// Spells guards as the first words of a command, for the agents whose rules match nothing else.
import { groupBy, unique, wordList } from '../base/collections.ts';
import { type Action, shell } from '../model/action.ts';
import { type CommandUse, type Use, commandsAmong, namedFilesAmong } from '../model/protector.ts';

export interface GuardPrefix {
  /** The choices for each word. */
  pattern: string[][];
  verdict: 'ask' | 'deny';
  harmless?: string;
}

const PLAIN_WORD = /^[\w@%+:,./~-]+$/;

/** Those that take in a harmless use come first, since they may make the exact ones needless. */
export function guardPrefixes(uses: readonly Use[], verdict: 'ask' | 'deny'): GuardPrefix[] {
  // Each option doubles the rules, which a rare use is not worth.
  const commands = commandsAmong(uses).filter(({ isRare, option }) => !(isRare && option));
  const whole = commands
    .filter(({ harmless, option }) => harmless !== undefined && !option)
    .map(({ program, subcommand, harmless }): GuardPrefix => {
      return { pattern: singly(wordList(`${program} ${subcommand}`)), verdict: 'ask', harmless };
    });
  // Whether `~` is a word to match depends on the agent, and keys have too many names anyway.
  const readings = namedFilesAmong(uses)
    .filter(({ example }) => !example.startsWith('~'))
    .map(({ example }) => singly(['cat', example]));
  const exact = [...commands.map(patternOf), ...readings]
    .filter(isPlain)
    .map((pattern) => ({ pattern, verdict }));
  return [...merged(whole), ...merged(exact)];
}

const singly = (words: readonly string[]): string[][] => words.map((word) => [word]);

const isPlain = (pattern: readonly string[][]): boolean =>
  pattern.length > 0 &&
  pattern.every((choices) => choices.length > 0 && choices.every((word) => PLAIN_WORD.test(word)));

/** Empty where no prefix can say it. */
function patternOf({
  program,
  subcommand,
  mark,
  isInText,
  option,
  example,
}: CommandUse): string[][] {
  // An option with a value is no plain word, and its value could be any.
  const between = option ? [[option]] : [];
  const stem = [...singly(wordList(program)), ...between, ...singly(wordList(subcommand))];
  if (mark === undefined) return stem;
  if (isInText || option) return [];
  if (mark.startsWith('-')) return [...stem, [mark]];

  const words = wordList(example);
  return singly(words.slice(0, words.findIndex((word) => word.startsWith(mark)) + 1));
}

/** Those that differ only in their last word become one. A lone program has no such word. */
function merged(prefixes: readonly GuardPrefix[]): GuardPrefix[] {
  const groups = groupBy(prefixes, ({ pattern }) =>
    JSON.stringify(pattern.length > 1 ? [pattern.slice(0, -1)] : pattern),
  );
  return [...groups.values()].map((group) => {
    const [first] = group as [GuardPrefix];
    const last = unique(group.flatMap(({ pattern }) => pattern.at(-1) ?? []));
    return { ...first, pattern: [...first.pattern.slice(0, -1), last] };
  });
}

/** Each way to choose the words. */
export function prefixTexts([choices = [], ...rest]: readonly string[][]): string[] {
  if (rest.length === 0) return choices;
  return choices.flatMap((word) => prefixTexts(rest).map((text) => `${word} ${text}`));
}

/** By itself and with more words, so that a guard for only one of those does not pass for it. */
export const prefixSamples = (text: string): Action[] => [text, `${text} more`].map(shell);
