import { parseScript } from '../shell/parse.ts';

/** The words that make a command what it is: `git push --force` of `git push --force origin main`, and `npm publish` of itself. */
export function stemOf(command: string): string[] {
  const words =
    parseScript(command)
      .commands.find(({ substituted }) => !substituted)
      ?.words.map(({ value }) => value) ?? [];
  const leading = words.findIndex((word, index) => index > 0 && !/^[a-z][\w:-]*$/.test(word));
  const named = words.slice(0, leading < 0 ? 2 : Math.min(leading, 3));
  const flag = words[named.length];
  return flag && /^--?[a-zA-Z][\w-]*$/.test(flag) ? [...named, flag] : named;
}
