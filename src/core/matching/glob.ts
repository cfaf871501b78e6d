import ignore from 'ignore';
import { Minimatch, braceExpand } from 'minimatch';
import { once } from '../memo.ts';
import { BoundedTest } from './bounded.ts';

const MAX_BRACE_GROUPS = 6;
const occurrences = (pattern: string, regex: RegExp): number => pattern.match(regex)?.length ?? 0;
const repeatsIn = (pattern: string): number => (occurrences(pattern, /[{,]/g) > MAX_BRACE_GROUPS * 3 ? Infinity : occurrences(pattern, /\*+/g) - 1);

/** A glob as editors read it: anchored, with braces. */
export function globTest(pattern: string): BoundedTest {
  const matcher = once(() => new Minimatch(pattern, { dot: true, nonegate: true, nocomment: true, noext: true, platform: 'linux' }));
  return new BoundedTest((path) => matcher().match(path), repeatsIn(pattern));
}

/** Lines of a .gitignore file, tried on paths relative to its folder. */
export function gitignoreTest(patterns: string, ignorecase: boolean): BoundedTest {
  const matcher = once(() => ignore({ ignorecase, allowRelativePaths: true }).add(patterns));
  return new BoundedTest((path) => path !== '' && matcher().ignores(path), repeatsIn(patterns));
}

/** The text before the first special character. */
export const literalPrefix = (glob: string): string => /^[^*?[{\\]*/.exec(glob)?.[0] ?? '';

/** A shallow and a deep path that the glob matches, for each of its alternatives. */
export function globSamples(glob: string, word: string): string[] {
  const groups = occurrences(glob, /\{/g);
  const alternatives = groups > 0 && groups <= MAX_BRACE_GROUPS && glob.length < 500 ? braceExpand(glob).slice(0, 32) : [glob];
  return alternatives.flatMap((alternative) => {
    const fill = (folders: string): string => alternative
      .replace(/\[[!^][^\]]*\]|\?/g, '_')
      .replace(/\[([^\]])[^\]]*\]/g, '$1')
      .replace(/(^|\/)\*\*$/, '$1**/*')
      .replaceAll('**/', folders)
      .replace(/\*+/g, word);
    return alternative.includes('**') ? [fill(''), fill(`${word}/${word}/`)] : [fill('')];
  });
}
