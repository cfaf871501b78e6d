import { lstatSync, readdirSync } from 'node:fs';
import { isMissing } from './errors.ts';

const MAX_DEPTH = 8;

/**
 * The paths that match a pattern with `*` and `**`. One that cannot be looked at counts, so that
 * reading it names the cause.
 */
export function expand(pattern: string): string[] {
  const wildAt = pattern.indexOf('/*');
  if (wildAt < 0) return matching(pattern, [], 0);
  return matching(pattern.slice(0, wildAt), pattern.slice(wildAt + 1).split('/'), 0);
}

function matching(base: string, segments: readonly string[], depth: number): string[] {
  const [segment, ...rest] = segments;
  if (segment === undefined) return isGone(base) ? [] : [base];
  if (!segment.startsWith('*')) return matching(`${base}/${segment}`, rest, depth);
  if (depth > MAX_DEPTH || isGone(base)) return [];

  let names: string[];
  try {
    names = readdirSync(base).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    const unmatched = segment === '**' ? rest : segments;
    return [[base, ...unmatched].join('/')];
  }

  if (segment === '**') {
    const here = matching(base, rest, depth);
    const deeper = names
      .filter((name) => name !== 'node_modules')
      .flatMap((name) => matching(`${base}/${name}`, segments, depth + 1));
    return [...here, ...deeper];
  }
  return names
    .filter((name) => name.endsWith(segment.slice(1)))
    .flatMap((name) => matching(`${base}/${name}`, rest, depth));
}

/** Unlike `existsSync`, this does not take a closed folder or a loop of links for nothing. */
export function isGone(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch (error) {
    return isMissing(error);
  }
}
