import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { grantwatch, configKind } from '../core/agents/own.ts';
import type { Locations, Placed } from '../core/locations.ts';
import { causeOf, isMissing } from './errors.ts';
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
export function* discover(root: string, locations: Locations): Generator<undefined, Discovery> {
  const result: Discovery = { files: [], repositories: [] };
  const stack = [{ path: root, inAgentFolder: false, links: [] as string[] }];
  for (let visited = 1, folder = stack.pop(); folder; visited++, folder = stack.pop()) {
    if (visited % FOLDERS_PER_PAUSE === 0) yield;
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder.path, { withFileTypes: true });
    } catch (error) {
      const trouble = { message: `the folder cannot be searched: ${causeOf(error)}` };
      if (!isMissing(error)) result.files.push({ agent: grantwatch, kind: configKind, scope: 'project', path: folder.path, folder: folder.path, optional: true, isFolder: true, trouble });
    }
    for (const entry of entries) {
      const { name } = entry;
      if (name === '.git' && folder.path !== root) result.repositories.push(folder.path);
      if (name === '.git' || name === 'node_modules') continue;
      const inAgentFolder = folder.inAgentFolder || (name.startsWith('.') && locations.folderNames.has(name.toLowerCase()));
      if (!entry.isDirectory() && !inAgentFolder && !locations.isLooseFile(name)) continue;
      const path = `${folder.path.replace(/\/$/, '')}/${name}`;
      const linked = entry.isSymbolicLink();
      // Agents follow a link such as `.claude -> ../shared`. No other folder link is followed, and none twice on one path.
      if (entry.isDirectory()) stack.push({ path, inAgentFolder, links: folder.links });
      else if (linked && inAgentFolder && isFolder(path)) {
        const target = realPath(path);
        if (!folder.links.includes(target) && folder.links.length < 3 && !`${realPath(folder.path)}/`.startsWith(`${target}/`.replace('//', '/'))) stack.push({ path, inAgentFolder, links: [...folder.links, target] });
      } else {
        const placed = locations.onMachine(path) ? undefined : locations.inProject(root, path);
        if (placed) result.files.push(linked || folder.links.length > 0 ? { ...placed, target: realPath(path) } : placed);
      }
    }
  }
  result.files.sort((a, b) => (a.path < b.path ? -1 : 1));
  return result;
}

/** The existing paths that match a pattern with `*` and `**`. */
export function expand(pattern: string, depth = 0): string[] {
  const wildAt = pattern.indexOf('*');
  if (wildAt < 0) return existsSync(pattern) ? [pattern] : [];
  const base = pattern.slice(0, pattern.lastIndexOf('/', wildAt));
  const [segment = '', ...rest] = pattern.slice(base.length + 1).split('/');
  if (depth > 8 || !existsSync(base) || !isFolder(base)) return [];
  let names: string[];
  try {
    names = readdirSync(base).sort();
  } catch {
    // Reading it as a file then names the cause.
    return [[base, segment === '**' ? [] : segment, rest].flat().join('/')];
  }
  if (segment === '**') return [...expand([base, ...rest].join('/'), depth), ...names.flatMap((name) => (name === 'node_modules' ? [] : expand([base, name, segment, ...rest].join('/'), depth + 1)))];
  return names.filter((name) => name.endsWith(segment.slice(1)) && !name.includes('*')).flatMap((name) => expand([base, name, ...rest].join('/'), depth));
}

/** The user's and the administrator's sources. */
export function discoverOnMachine(locations: Locations): Placed[] {
  const paths = new Set(locations.absolute.flatMap(({ path }) => expand(path)));
  return [...paths].flatMap((path) => locations.onMachine(path) ?? []);
}
