import { parseScript } from '../shell/parse.ts';

/** A word such as `push` or `db:drop`, and no path, flag or value. */
const SUBCOMMAND = /^[a-z][\w:-]*$/;
const FLAG = /^--?[a-zA-Z][\w-]*$/;

/**
 * The words that make a command what it is: `git push --force` of `git push --force origin main`,
 * and `npm publish` of itself.
 */
export function stemOf(command: string): string[] {
  const outer = parseScript(command).commands.find(({ substituted }) => !substituted);
  if (!outer) return [];

  const words = outer.words.map(({ value }) => value);
  const firstArgument = words.findIndex((word, index) => index > 0 && !SUBCOMMAND.test(word));
  const length = firstArgument < 0 ? 2 : Math.min(firstArgument, 3);
  const named = words.slice(0, length);

  const next = words[named.length];
  return next && FLAG.test(next) ? [...named, next] : named;
}
