// The paths that a team lists under a protection. They are written much as in `.gitignore`.
import { type Place, isAbsolute, resolve } from '../base/paths.ts';
import { matchesWildcard } from '../matching/wildcard.ts';

/**
 * The pattern as a glob that starts at the project, at `~` or at the root. A name with no slash
 * counts at any depth.
 */
export function asGlob(pattern: string): string {
  const bare = pattern.replace(/(\/\*\*|\/)+$/, '');
  if (bare.includes('/') || bare === '~' || isAbsolute(bare)) return bare.replace(/^\.\//, '');
  return `**/${bare}`;
}

/** Whether the absolute path is one that the pattern names, or lies in a folder that it names. */
export function namesPath(pattern: string, path: string, place: Place): boolean {
  const namesOf = (text: string): string[] =>
    (place.platform === 'linux' ? text : text.toLowerCase()).split('/').filter(Boolean);
  return startsWith(namesOf(path), namesOf(resolve(asGlob(pattern), place)));
}

/** A command may have a wildcard too, as in `rm LIC*`. A bare `*` would fit every name. */
const mayBeSame = (part: string, name: string): boolean =>
  matchesWildcard(part, name) || (!name.startsWith('*') && matchesWildcard(name, part));

function startsWith(names: readonly string[], pattern: readonly string[]): boolean {
  // How many of the names the pattern may have taken so far, least first.
  let taken = [0];
  for (const part of pattern) {
    const [least] = taken;
    if (least === undefined) return false;

    const fits = (at: number): boolean => at < names.length && mayBeSame(part, names[at] ?? '');
    taken =
      part === '**'
        ? [...names.keys(), names.length].slice(least)
        : taken.filter(fits).map((at) => at + 1);
  }
  return taken.length > 0;
}
