// Sensitive files that a glob may match.
import { memoize } from '../base/memo.ts';
import { type Place, resolve } from '../base/paths.ts';
import { readHazards, writeHazards } from '../hazards/path-risk.ts';
import { literalPrefix } from '../matching/glob.ts';
import type { Target } from '../model/grant.ts';

/** `/home/name` or `/Users/name`, also on a drive as in `/c/Users/name`. */
const SOME_HOME = /^\/(?:[a-z]\/)?(?:Users|home)\/[^/]+/;
const PLACES_KEPT = 16;

const placedExamples = memoize((kind: string, home: string, folder: string) => {
  const rows = kind === 'read' ? readHazards : writeHazards;
  const paths = rows.flatMap(({ examples }) => examples);
  return paths.map((path) => ({ path, absolute: placed(path, home, folder) }));
}, PLACES_KEPT);

function placed(example: string, home: string, folder: string): string {
  if (example.startsWith('~')) return home + example.slice(1);
  if (example.startsWith('/')) return example;
  return `${folder}/${example}`;
}

/** The examples of the path hazards that start as the glob does. */
export function sensitivePaths({ kind, glob }: Target & { glob: string }, place: Place): string[] {
  const stem = literalPrefix(glob);
  // An exact path matches only itself, which is its sample.
  if (stem === glob) return [];

  const prefix = resolve(stem || '.', place);
  // The rule may have been written on another machine, whose home folder is elsewhere.
  const otherHome = SOME_HOME.exec(prefix)?.[0];

  const paths: string[] = [];
  for (const { path, absolute } of placedExamples(kind, place.home, place.folder)) {
    if (absolute.startsWith(prefix)) {
      paths.push(path);
    } else if (otherHome && path.startsWith('~')) {
      const elsewhere = otherHome + path.slice(1);
      if (elsewhere.startsWith(prefix)) paths.push(elsewhere);
    }
  }
  return paths;
}
