import { type Dirent, lstatSync, readdirSync, statSync } from 'node:fs';
import { grantwatch, configKind } from '../core/agents/grantwatch/index.ts';
import type { Locations, Placed } from '../core/agents/locations.ts';
import type { Steps } from '../core/base/steps.ts';
import { UserError, causeOf, isMissing } from './errors.ts';
import { realPath } from './machine.ts';

export interface Found extends Placed {
  /** Where it really is, if a link leads to it. */
  target?: string;
}

export interface Discovery {
  files: Found[];
  /** Folders below the root that are checkouts of their own: submodules, worktrees, nested repositories. */
  repositories: string[];
}

const FOLDERS_PER_PAUSE = 200;

const isFolder = (path: string): boolean => {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
};

/** Finds a project's sources, git-ignored ones too. It pauses now and then, so that an editor can breathe. */
export function* discover(root: string, locations: Locations): Steps<Discovery> {
  const result: Discovery = { files: [], repositories: [] };
  // A folder in the place of a source, as a mount of a missing file leaves it, is read to name the cause.
  const isMisplaced = (path: string, name: string, inAgentFolder: boolean): boolean =>
    name.endsWith('.json') &&
    (inAgentFolder || locations.isLooseFile(name)) &&
    locations.inProject(root, path) !== undefined;
  const stack = [{ path: root, inAgentFolder: false, links: [] as string[] }];
  for (let visited = 1, folder = stack.pop(); folder; visited++, folder = stack.pop()) {
    if (visited % FOLDERS_PER_PAUSE === 0) yield;
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder.path, { withFileTypes: true });
    } catch (error) {
      const trouble = { message: `the folder cannot be searched: ${causeOf(error)}` };
      if (!isMissing(error)) {
        result.files.push({
          agent: grantwatch,
          kind: configKind,
          scope: 'project',
          path: folder.path,
          folder: folder.path,
          optional: true,
          isFolder: true,
          trouble,
        });
      }
    }
    for (const entry of entries) {
      const { name } = entry;
      if (name === '.git' && folder.path !== root) result.repositories.push(folder.path);
      if (name === '.git' || name === 'node_modules') continue;
      const inAgentFolder =
        folder.inAgentFolder ||
        (name.startsWith('.') && locations.folderNames.has(name.toLowerCase()));
      if (!entry.isDirectory() && !inAgentFolder && !locations.isLooseFile(name)) continue;
      const path = `${folder.path.replace(/\/$/, '')}/${name}`;
      const linked = entry.isSymbolicLink();
      // Agents follow a link such as `.claude -> ../shared`. No other folder link is followed, and none twice on one path.
      // Searching a link that is a loop names the cause.
      if (
        (entry.isDirectory() && !isMisplaced(path, name, inAgentFolder)) ||
        (linked && !folder.inAgentFolder && inAgentFolder && realPath(path) === path)
      ) {
        stack.push({ path, inAgentFolder, links: folder.links });
      } else if (linked && inAgentFolder && isFolder(path)) {
        const target = realPath(path);
        if (
          !folder.links.includes(target) &&
          folder.links.length < 3 &&
          !`${realPath(folder.path)}/`.startsWith(`${target}/`.replace('//', '/'))
        ) {
          stack.push({ path, inAgentFolder, links: [...folder.links, target] });
        }
      } else {
        const placed = locations.onMachine(path) ? undefined : locations.inProject(root, path);
        if (placed) {
          result.files.push(
            linked || folder.links.length > 0 ? { ...placed, target: realPath(path) } : placed,
          );
        }
      }
    }
  }
  result.files.sort((a, b) => (a.path < b.path ? -1 : 1));
  return result;
}

/** The paths that match a pattern with `*` and `**`. One that cannot be looked at counts, so that reading it names the cause. */
export function expand(pattern: string): string[] {
  const wildAt = pattern.indexOf('/*');
  return wildAt < 0
    ? matching(pattern, [], 0)
    : matching(pattern.slice(0, wildAt), pattern.slice(wildAt + 1).split('/'), 0);
}

function matching(base: string, [segment, ...rest]: string[], depth: number): string[] {
  if (segment === undefined) return isGone(base) ? [] : [base];
  if (!segment.startsWith('*')) return matching(`${base}/${segment}`, rest, depth);
  if (depth > 8 || isGone(base)) return [];
  let names: string[];
  try {
    names = readdirSync(base).sort();
  } catch (error) {
    return isMissing(error) ? [] : [[base, segment === '**' ? [] : segment, rest].flat().join('/')];
  }
  if (segment === '**') {
    return [
      ...matching(base, rest, depth),
      ...names.flatMap((name) =>
        name === 'node_modules' ? [] : matching(`${base}/${name}`, [segment, ...rest], depth + 1),
      ),
    ];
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

/** The user's and the administrator's sources. */
export function discoverOnMachine(locations: Locations): Placed[] {
  const { home } = locations.machine;
  if (home.includes('\uFFFD') && isGone(home)) {
    throw new UserError(
      `The name of the home folder ${home} is not valid UTF-8, so its files cannot be read.`,
    );
  }
  const paths = new Set(locations.absolute.flatMap(({ path }) => expand(path)));
  return [...paths].flatMap((path) => locations.onMachine(path) ?? []);
}
