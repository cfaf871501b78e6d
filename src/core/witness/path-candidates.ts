// Sensitive files that a glob may match.
import { memoizeByAll } from '../base/memo.ts';
import { isAbsolute, resolve } from '../base/paths.ts';
import { agentFileExamples } from '../hazards/agent-files.ts';
import { readHazards, writeHazards } from '../hazards/path-risk.ts';
import { literalPrefix } from '../matching/glob.ts';
import type { Site } from '../model/action.ts';
import type { Target } from '../model/grant.ts';

/** `/home/name` or `/Users/name`, also on a drive as in `/c/Users/name`. */
const SOME_HOME = /^\/(?:[a-z]\/)?(?:Users|home)\/[^/]+/;
const PLACES_KEPT = 16;

interface Example {
  path: string;
  absolute: string;
}

const examplesOfRows = memoizeByAll((kind: string, home: string, folder: string): Example[] => {
  const rows = kind === 'read' ? readHazards : writeHazards;
  return rows.flatMap(({ examples }) => examples).map((path) => placed(path, home, folder));
}, PLACES_KEPT);

function placed(path: string, home: string, folder: string): Example {
  if (path.startsWith('~')) return { path, absolute: home + path.slice(1) };
  return { path, absolute: isAbsolute(path) ? path : `${folder}/${path}` };
}

/** The examples of the path hazards that start as the glob does. */
export function sensitivePaths(
  { kind, glob }: Extract<Target, { glob: string }>,
  place: Site,
): string[] {
  const stem = literalPrefix(glob);
  // An exact path matches only itself, which is its sample.
  if (stem === glob) return [];

  const prefix = resolve(stem || '.', place);
  // The rule may have been written on another machine, whose home folder is elsewhere.
  const otherHome = SOME_HOME.exec(prefix)?.[0];

  const { home, folder } = place;
  const ofAgents = agentFileExamples(kind, prefix, place).map((path) => placed(path, home, folder));

  const paths: string[] = [];
  for (const { path, absolute } of examplesOfRows(kind, home, folder).concat(ofAgents)) {
    if (absolute.startsWith(prefix)) {
      paths.push(path);
    } else if (otherHome && path.startsWith('~')) {
      const elsewhere = otherHome + path.slice(1);
      if (elsewhere.startsWith(prefix)) paths.push(elsewhere);
    }
  }
  return paths;
}
