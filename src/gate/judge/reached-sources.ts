// Which sources a call's writes reach: a file itself, or those in a folder or under a wildcard.
import type { Placed } from '../../core/agents/locations.ts';
import { basename, contains, dirname } from '../../core/base/paths.ts';
import { finish } from '../../core/base/steps.ts';
import type { Write } from '../../core/calls/call.ts';
import { isGeneral } from '../../core/model/source.ts';
import { discover, expand } from '../../workspace/discover.ts';
import type { Project } from '../../workspace/project.ts';
import { repositoryOf } from '../../workspace/repository.ts';
import { readText } from '../../workspace/text-file.ts';
import type { Neighbourhood } from './neighbourhood.ts';
import { reaches } from './protection.ts';
import { restoredBy } from './restored-sources.ts';

/** A source, or an agent's whole folder that is put in place with files that we cannot see. */
type Reached = Placed | { path: string; folder: string; isNewFolder: true };

export interface Change {
  reached: Reached;
  writes: Write[];
}

const HAS_WILDCARD = /[*?[]/;
/** The first name that holds a wildcard, and all after it. */
const FROM_WILDCARD = /\/[^/]*[*?[].*$/;

/** One for each source. */
export async function changesBy(
  writes: readonly Write[],
  around: Neighbourhood,
): Promise<Change[]> {
  const changes = new Map<string, Change>();
  const known = await Promise.all(writes.map((each) => restoredBy(each, around)));
  for (const write of known.flat()) {
    for (const reached of reachedBy(write, around)) {
      if (isScratchCopy(reached, around.project)) continue;
      const change = changes.get(reached.path) ?? { reached, writes: [] };
      change.writes.push(write);
      changes.set(reached.path, change);
    }
  }
  return [...changes.values()];
}

function reachedBy(write: Write, around: Neighbourhood): Reached[] {
  const { path } = write;
  const hasWildcard = HAS_WILDCARD.test(path);
  const placed = hasWildcard ? undefined : (around.identifyInPlugin(path) ?? around.identify(path));
  // What has the name of a script, such as `tools/home`, may be a folder.
  if (placed && !isGeneral(placed)) return [placed];

  // A copy into a folder names each file that it makes, so the folder counts only when it goes.
  const takesContents = hasWildcard || write.takesContents === true || write.apply('') === null;
  const near = takesContents ? sourcesNear(path, around) : [];
  const inside = near.filter((source) => reaches(path, source.path));
  if (inside.length > 0) return inside;
  if (placed) return [placed];

  const isNewFolder = makesAgentFolder(write, around.project);
  return isNewFolder ? [{ path, folder: dirname(path), isNewFolder }] : [];
}

function makesAgentFolder(write: Write, { locations }: Project): boolean {
  if (!locations.folderNames.has(basename(write.path))) return false;
  if (write.revision === 'HEAD' || write.apply('') !== undefined) return false;
  return write.isFolder ?? readText(write.path) === undefined;
}

/** The sources that a folder or a wildcard could cover. */
function sourcesNear(path: string, around: Neighbourhood): Placed[] {
  const { locations, root } = around.project;
  const stem = path.replace(FROM_WILDCARD, '');
  const onMachine = locations.absolute
    .filter((pattern) => contains(stem, pattern.path))
    .flatMap((pattern) => expand(pattern.path))
    .flatMap((found) => locations.onMachine(found) ?? []);

  const lastNames = stem.toLowerCase().split('/').slice(-3);
  const isInAgentFolder = lastNames.some((name) => locations.folderNames.has(name));
  if (isInAgentFolder && contains(root, stem) && stem !== root) {
    return [...finish(discover(root, locations)).files, ...onMachine];
  }
  return stem === path ? onMachine : [...around.sourcesFor(stem), ...onMachine];
}

/** A file in the temporary folder that belongs to no project. */
function isScratchCopy({ folder }: Reached, { root, machine }: Project): boolean {
  if (folder?.includes('$(mktemp')) return true;
  if (folder === undefined || contains(root, folder) || contains(machine.home, folder)) {
    return false;
  }
  if (folder === '/tmp') return true;
  return contains('/tmp', folder) && !contains(folder, root) && !repositoryOf(folder);
}
