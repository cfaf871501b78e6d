// Tells which further files a source names, whether they lie on a disk or in a commit.
import { type Place, dirname, resolve } from '../base/paths.ts';
import type { Grant } from '../model/grant.ts';
import { type Include, type Source, inProject, isGeneral } from '../model/source.ts';
import { type Placed, matchesPath } from './locations.ts';
import { scriptsOf } from './scripts/index.ts';

/** The files that one `Include` stands for. */
export interface Named {
  /** Absolute. A name that starts with `*` is a wildcard, and `**` is any folders. */
  pattern: string;
  placement: Omit<Placed, 'path'>;
}

export function namedBy(sources: readonly Source[], place: Place): Named[] {
  return sources.flatMap((source) => {
    const { agent, scope, folder, personal, optional, weight, plugin, path } = source;
    const inherited = { agent, scope, folder, personal, optional, weight, plugin, namedBy: path };
    return [...source.includes, ...source.grants.flatMap(scriptsOf)].map((include) => {
      const placement = { ...inherited, kind: include.kind, ...include.placement };
      if (inProject({ ...placement, path })) placement.folder ??= place.folder;
      return { pattern: patternOf(include, source, place), placement };
    });
  });
}

function patternOf({ path, from, inFolder }: Include, source: Source, place: Place): string {
  const base = from === 'file' ? dirname(source.path) : (source.folder ?? place.folder);
  const named = resolve(path, place, base);
  if (inFolder === undefined) return named;

  const extension = inFolder.slice(inFolder.lastIndexOf('.'));
  return named.endsWith(extension) ? named : `${named}/${inFolder}`;
}

export const runsScript = (grant: Grant, path: string, place: Place): boolean =>
  scriptsOf(grant).some((script) => patternOf(script, grant.source, place) === path);

/** A name counts for more than a general kind, such as the one that every shell script has. */
export function namedOr(
  located: Placed | undefined,
  names: readonly Named[],
  path: string,
): Placed | undefined {
  if (located && !isGeneral(located)) return located;
  return placeAmong(names, path) ?? located;
}

/** Which source a path is by these names, whether or not the file is there. */
export function placeAmong(names: readonly Named[], path: string): Placed | undefined {
  const named = names.find(({ pattern }) => matchesPath(pattern, path));
  return named && { ...named.placement, path };
}
