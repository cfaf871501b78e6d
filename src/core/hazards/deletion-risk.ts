// How much is lost when a command deletes files or moves them away.
import { below, contains } from '../base/paths.ts';
import type { Concern } from '../base/risk.ts';
import type { Site } from '../model/action.ts';
import { hasFlag } from '../shell/arguments.ts';
import { locate } from '../shell/file-uses.ts';
import type { Invocation } from '../shell/invocations.ts';
import { BESIDE_SOURCES } from './agent-files.ts';
import { pathConcern } from './path-risk.ts';

/** A path in or at a folder that a build, an install or a test run makes again. */
const BUILD_OUTPUT =
  /(^|\/)(node_modules|dist|build|out|target|obj|coverage|te?mp|venv|vendor|__pycache__|DerivedData|Pods|[\w.*-]+\.egg-info|\.(next|nuxt|svelte-kit|turbo|cache|parcel-cache|venv|tox|gradle|build|nyc_output|\w+_cache))(\/|$)/;
/** A path inside one of the system's temporary folders. */
const SCRATCH = /^(\/private)?\/(tmp|var\/tmp|var\/folders)\/./;
/** The shell fills something in, which may reach what other programs keep there. */
const ANY_NAME = /[*?[$`]/;
/** cmd's `/s`, or PowerShell's `-Recurse` and what it can be shortened to. */
const RECURSIVE_SWITCH = /^(\/s(\/q)?|-r|-rec\w*)$/i;
/** cmd's `/s`, `/q` and `/f`, which look like paths. */
const CMD_SWITCH = /^\/[sqf]$/i;
/** `*` or `*.*` as the last part of a path. */
const EVERY_FILE = /(^|\/)\*(\.\*)?$/;
/** A name such as `Documents` or `Pictures`. */
const PERSONAL_FOLDER = /^[A-Z]\w+\/?$/;
const GIT_FOLDER = /\/\.git(\/|$)/;
const FIND_FILTER = /^-(i?name|i?path|i?regex|empty)$/;
const DELETERS = /^(rm|shred|unlink)$/;
const RUNS_FOR_EACH_FILE = /^(find|fd|xargs|parallel)$/;

const DELETES_GIVEN = 'Deletes whatever files it is given';

export const CHANGES_FILES: Concern = { risk: 'low', reason: 'Changes files' };
export const DELETES_OUTPUT: Concern = {
  risk: 'medium',
  reason: 'Deletes build output or temporary files',
};
const DELETES_TEMPORARY: Concern = { risk: 'low', reason: 'Deletes a temporary folder' };
const DELETES_FOLDER: Concern = {
  id: 'folder-deletion',
  risk: 'high',
  reason: 'Deletes a folder with all that is in it',
};

/** `path` is relative to its project. */
export const isBuildOutput = (path: string): boolean => BUILD_OUTPUT.test(path);

/** For `find`, and for a deletion that is run on each file of a list. Otherwise undefined. */
export function bulkDeletionConcerns(invocation: Invocation, place: Site): Concern[] | undefined {
  const { program, words, operands, wrapper } = invocation;
  if (program === 'find') {
    return words.includes('-delete') ? [searchAndDelete(invocation, place)] : [];
  }
  if (removesPipedFolders(invocation)) return [{ risk: 'high', reason: DELETES_GIVEN }];
  if (!wrapper || !DELETERS.test(program) || !RUNS_FOR_EACH_FILE.test(wrapper.program)) {
    return undefined;
  }

  const recursive = isRecursive(invocation);
  const named = operands
    .filter((operand) => operand !== '{}')
    .map((operand) => deletion(locate(operand, invocation, place), recursive, place));

  const search = [wrapper, ...invocation.feeders].find((other) => other.program === 'find');
  if (search) return [searchAndDelete(search, place), ...named];

  const risk = recursive ? 'high' : 'medium';
  return [{ risk, reason: DELETES_GIVEN }, ...named];
}

/** `Get-ChildItem data | Remove-Item -Recurse`, unless what is listed is build output. */
function removesPipedFolders(invocation: Invocation): boolean {
  const { program, operands, feeders } = invocation;
  if (program !== 'remove-item' || operands.length > 0 || !isRecursive(invocation)) return false;
  return feeders.length > 0 && !feeders.some((feeder) => feeder.operands.some(isBuildOutput));
}

/** For one absolute path that the invocation deletes or moves away. */
export function removalConcern(path: string, invocation: Invocation, place: Site): Concern {
  const moves = /^(mv|move)/.test(invocation.program);
  if (moves) return pathConcern('write', path, place) ?? move(path, invocation, place);
  return deletion(path, isRecursive(invocation), place);
}

function isRecursive(invocation: Invocation): boolean {
  const { program, words } = invocation;
  if (program === 'rimraf' || program === 'trash') return true;
  if (program === 'rm' && hasFlag(invocation, '-r', '-R', '--recursive')) return true;
  return words.some((word) => RECURSIVE_SWITCH.test(word));
}

function deletion(path: string, recursive: boolean, place: Site): Concern {
  if (CMD_SWITCH.test(path)) return CHANGES_FILES;
  return recursive ? folderDeletion(path, place) : fileDeletion(path, place);
}

function folderDeletion(path: string, place: Site): Concern {
  if (!isDisposable(path, place)) return DELETES_FOLDER;
  const isOneTemporary = pathInProject(path, place) === undefined && !ANY_NAME.test(path);
  return isOneTemporary ? DELETES_TEMPORARY : DELETES_OUTPUT;
}

function fileDeletion(path: string, place: Site): Concern {
  const concern = pathConcern('write', path, place);
  if (concern?.judgedByChange) return concern;
  if (concern === BESIDE_SOURCES) return { ...concern, risk: 'high' };
  if (concern && GIT_FOLDER.test(path)) return { risk: 'high', reason: "Deletes git's own files" };
  if (concern) return { risk: 'high', reason: 'Deletes keys or system files' };
  if (isDisposable(path, place)) return CHANGES_FILES;

  const inProject = pathInProject(path, place);
  if (inProject === undefined) {
    return { risk: 'medium', reason: 'Deletes files outside the project' };
  }
  if (EVERY_FILE.test(inProject)) {
    return { risk: 'medium', reason: 'Deletes every file in a folder' };
  }
  return CHANGES_FILES;
}

/** A folder that holds the whole home is no project. */
function pathInProject(path: string, { folder, home }: Site): string | undefined {
  return contains(folder, home) ? undefined : below(folder, path);
}

function isDisposable(path: string, place: Site): boolean {
  const inProject = pathInProject(path, place);
  if (inProject !== undefined) return isBuildOutput(inProject);

  // The home and the project may themselves lie in a temporary folder.
  return SCRATCH.test(path) && !contains(place.home, path) && !contains(path, place.folder);
}

function move(path: string, { operands }: Invocation, { home }: Site): Concern {
  const folder = path.replace(/\/\*$/, '') || '/';
  if (operands.at(-1) === '/dev/null' || contains(folder, home)) {
    return { risk: 'high', reason: 'Moves files out of reach' };
  }
  if (PERSONAL_FOLDER.test(below(home, path) ?? '')) {
    return { risk: 'medium', reason: 'Moves a whole folder of the home away' };
  }
  return CHANGES_FILES;
}

function searchAndDelete(find: Invocation, place: Site): Concern {
  const [first = '.'] = find.words;
  const start = locate(first.startsWith('-') ? '.' : first, find, place);

  const isFiltered = find.words.some((word) => FIND_FILTER.test(word));
  const inProject = contains(place.folder, start) && !contains(start, place.home);
  const isNear = inProject || SCRATCH.test(start);
  const isLimited = isFiltered && isNear && !GIT_FOLDER.test(start);
  return { risk: isLimited ? 'medium' : 'high', reason: 'Deletes every file that it finds' };
}
