import ignore from 'ignore';
import { Minimatch, braceExpand } from 'minimatch';
import { memoize } from '../base/memo.ts';
import { BoundedTest } from './bounded.ts';

const MAX_BRACE_GROUPS = 6;
const occurrences = (pattern: string, regex: RegExp): number => pattern.match(regex)?.length ?? 0;
const repeatsIn = (pattern: string): number =>
  occurrences(pattern, /[{,]/g) > MAX_BRACE_GROUPS * 3 || /[^\n]{1000}/.test(pattern)
    ? Infinity
    : occurrences(pattern, /\*+/g) - 1;

// A matcher is many times the size of its rule, so only the latest are kept.
const globMatcher = memoize(
  (pattern) =>
    new Minimatch(pattern, {
      dot: true,
      nonegate: true,
      nocomment: true,
      noext: true,
      platform: 'linux',
    }),
);
const ignoreMatcher = memoize((casing: 'any case' | 'exact case', patterns: string) =>
  ignore({ ignorecase: casing === 'any case', allowRelativePaths: true }).add(patterns),
);

/** A glob as editors read it: anchored, with braces. */
export function globTest(pattern: string): BoundedTest {
  return new BoundedTest((path) => globMatcher(pattern).match(path), repeatsIn(pattern));
}

/** Lines of a .gitignore file, tried on paths relative to its folder. */
export function gitignoreTest(patterns: string, ignorecase: boolean): BoundedTest {
  return new BoundedTest(
    (path) =>
      path !== '' && ignoreMatcher(ignorecase ? 'any case' : 'exact case', patterns).ignores(path),
    repeatsIn(patterns),
  );
}

/** The text before the first special character. */
export const literalPrefix = (glob: string): string => /^[^*?[{\\]*/.exec(glob)?.[0] ?? '';

/** A shallow and a deep path that the glob matches, for each of its alternatives. */
export const globSamples = memoize((word: string, glob: string): readonly string[] => {
  const groups = occurrences(glob, /\{/g);
  const alternatives =
    groups > 0 && groups <= MAX_BRACE_GROUPS && glob.length < 500
      ? braceExpand(glob).slice(0, 32)
      : [glob];
  return alternatives.flatMap((alternative) => {
    const fill = (folders: string): string =>
      alternative
        .replace(/\[[!^][^\]]{0,200}\]|\?/g, '_')
        .replace(/\[([^\]])[^\]]{0,200}\]/g, '$1')
        .replace(/(^|\/)\*\*$/, '$1**/*')
        .replaceAll('**/', folders)
        .replace(/\*+/g, word);
    return alternative.includes('**') ? [fill(''), fill(`${word}/${word}/`)] : [fill('')];
  });
});
