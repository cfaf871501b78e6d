// Sensitive files that a glob may match.
import { once } from '../base/memo.ts';
import { isAbsolute, resolve } from '../base/paths.ts';
import { agentFileExamples } from '../hazards/agent-files.ts';
import { readHazards, writeHazards } from '../hazards/path-risk.ts';
import { literalPrefix } from '../matching/glob.ts';
import type { Site } from '../model/action.ts';
import type { Target } from '../model/grant.ts';

/** `/home/name` or `/Users/name`, also on a drive as in `/c/Users/name`. */
const SOME_HOME = /^\/(?:[a-z]\/)?(?:Users|home)\/[^/]+/;

const ROW_EXAMPLES = {
  read: once(() => readHazards.flatMap(({ examples }) => examples)),
  edit: once(() => writeHazards.flatMap(({ examples }) => examples)),
};

function placed(example: string, home: string, folder: string): string {
  if (example.startsWith('~')) return home + example.slice(1);
  if (isAbsolute(example)) return example;
  return `${folder}/${example}`;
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

  const paths: string[] = [];
  for (const path of [...ROW_EXAMPLES[kind](), ...agentFileExamples(kind, prefix, place)]) {
    if (placed(path, place.home, place.folder).startsWith(prefix)) {
      paths.push(path);
    } else if (otherHome && path.startsWith('~')) {
      const elsewhere = otherHome + path.slice(1);
      if (elsewhere.startsWith(prefix)) paths.push(elsewhere);
    }
  }
  return paths;
}
