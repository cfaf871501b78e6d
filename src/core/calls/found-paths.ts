import type { Invocation } from '../shell/invocations.ts';

/** The first word of the expression, which follows the folders to start from. */
const EXPRESSION_START = /^[-!(]/;
const NAME_TEST = /^-i?name$/;
const NEGATION = /^(!|-not)$/;
const LIMITS_DESCENT = /^-(prune|path|maxdepth)$/;

/** What `find` may come upon, as wildcards. Below its start, only the dot-folders matter. */
export function foundBy({ words }: Invocation): string[] {
  const expressionAt = words.findIndex((word) => EXPRESSION_START.test(word));
  const starts = words.slice(0, expressionAt);
  const names = namesSought(words);
  if (names.length === 0) return starts.filter((path) => path !== '.');

  const folders = starts.length > 0 ? starts : ['.'];
  const depths = words.some((word) => LIMITS_DESCENT.test(word)) ? [''] : ['', '.*/', '.*/*/'];
  return folders.flatMap((folder) =>
    names.flatMap((name) => depths.map((depth) => `${folder}/${depth}${name}`)),
  );
}

function namesSought(words: readonly string[]): string[] {
  return words.filter(
    (_, index) => NAME_TEST.test(words[index - 1] ?? '') && !NEGATION.test(words[index - 2] ?? ''),
  );
}
