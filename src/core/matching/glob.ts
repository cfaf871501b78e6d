import ignore from 'ignore';
import { Minimatch, braceExpand } from 'minimatch';
import { memoize, memoizeByAll } from '../base/memo.ts';
import { BoundedTest, occurrences } from './bounded.ts';

const MAX_BRACE_GROUPS = 6;
const MAX_EXPANDED_LENGTH = 500;
const MAX_ALTERNATIVES = 32;
const HUGE_LINE = /[^\n]{1000}/;
/** `?`, or a negated class such as `[!a-z]`. */
const ALMOST_ANY_CHARACTER = /\[[!^][^\]]{0,200}\]|\?/g;
/** A class such as `[a-z]`. Captures its first member. */
const CHARACTER_CLASS = /\[([^\]])[^\]]{0,200}\]/g;
/** A leading `./` or a trailing `/`, neither of which changes what a glob names. */
const NEEDLESS_ENDS = /^\.\/|\/$/g;

/** With no `.` or `..` as a segment, which a matcher may resolve. */
const ONLY_WORDS_AND_STARS = /^(?!(.*\/)?\.\.?(\/|$))[\w.*/-]+$/;

function repeatsIn(pattern: string): number {
  const hasManyChoices = occurrences(pattern, /[{,]/g) > MAX_BRACE_GROUPS * 3;
  if (hasManyChoices || HUGE_LINE.test(pattern)) return Infinity;
  return occurrences(pattern, /\*+/g) - 1;
}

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
const ignoreMatcher = memoizeByAll((casing: 'any case' | 'exact case', patterns: string) =>
  ignore({ ignorecase: casing === 'any case', allowRelativePaths: true }).add(patterns),
);

/** A glob as editors read it: anchored, with braces. */
export function globTest(pattern: string): BoundedTest {
  return new BoundedTest(
    (path) => globMatcher(pattern).match(path),
    repeatsIn(pattern),
    hallmarkOf(pattern),
  );
}

/** Whether a path, as reports show it, is under one of the globs. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const tests = globs
    .map((glob) => glob.replace(NEEDLESS_ENDS, ''))
    .flatMap((glob) => [globTest(glob), globTest(`${glob}/**`)]);
  return (path) => globs.includes(path) || tests.some((test) => test.test(path));
}

/** Lines of a .gitignore file, tried on paths relative to its folder. */
export function gitignoreTest(patterns: string, ignorecase: boolean): BoundedTest {
  const casing = ignorecase ? 'any case' : 'exact case';
  const ignores = (path: string): boolean =>
    path !== '' && ignoreMatcher(casing, patterns).ignores(path);
  return new BoundedTest(ignores, repeatsIn(patterns), hallmarkOf(patterns));
}

/** The longest word that every matching path holds, in lower case. Empty if that is not plain. */
function hallmarkOf(pattern: string): string {
  if (!ONLY_WORDS_AND_STARS.test(pattern)) return '';
  const words = pattern.toLowerCase().split(/[*/]+/);
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest));
}

/** The text before the first special character. */
export const literalPrefix = (glob: string): string => /^[^*?[{\\]*/.exec(glob)?.[0] ?? '';

/** A shallow and a deep path that the glob matches, for each of its alternatives. */
export const globSamples = memoizeByAll((word: string, glob: string): readonly string[] =>
  alternativesOf(glob).flatMap((alternative) => {
    const shallow = fillGlob(alternative, word, '');
    if (!alternative.includes('**')) return [shallow];
    return [shallow, fillGlob(alternative, word, `${word}/${word}/`)];
  }),
);

/** A glob that would expand to too much is left as it is. */
function alternativesOf(glob: string): string[] {
  const groups = occurrences(glob, /\{/g);
  if (groups === 0) return [glob];
  if (groups > MAX_BRACE_GROUPS || glob.length >= MAX_EXPANDED_LENGTH) return [glob];
  return braceExpand(glob).slice(0, MAX_ALTERNATIVES);
}

/** Puts `folders` in the place of each `**`, and `word` in that of each `*`. */
function fillGlob(glob: string, word: string, folders: string): string {
  return glob
    .replace(ALMOST_ANY_CHARACTER, '_')
    .replace(CHARACTER_CLASS, '$1')
    .replace(/(^|\/)\*\*$/, '$1**/*')
    .replaceAll('**/', folders)
    .replace(/\*+/g, word);
}
