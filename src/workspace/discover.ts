import { type Dirent, readdirSync, statSync } from 'node:fs';
import { grantwatch, configKind } from '../core/agents/grantwatch/index.ts';
import type { Locations, Placed } from '../core/agents/locations.ts';
import { hasPluginEnding, mayBePluginFile } from '../core/agents/plugins/screen.ts';
import { memoize } from '../core/base/memo.ts';
import type { Steps } from '../core/base/steps.ts';
import { UserError, causeOf, isMissing } from './errors.ts';
import { expand, isGone } from './expand.ts';
import { pluginFilesOn } from './installed-plugins.ts';
import { realPath } from './machine.ts';
import { isCheckout } from './repository.ts';

export { expand };

export interface Found extends Placed {
  /** Where it really is, if a link leads to it. */
  target?: string;
}

export interface Discovery {
  files: Found[];
  /** Checkouts of their own below the root: submodules, worktrees, nested repositories. */
  repositories: string[];
}

interface Folder {
  path: string;
  /** It is an agent's folder, such as `.claude`, or lies in one. */
  inAgentFolder: boolean;
  /** The targets of the links that lead to it. */
  links: readonly string[];
}

const FOLDERS_PER_PAUSE = 200;
const MAX_LINKS = 3;

/** Finds a project's sources, git-ignored ones too. It pauses so that an editor can breathe. */
export const discover = (root: string, locations: Locations): Steps<Discovery> =>
  new Search(root, locations).run();

class Search {
  private readonly files: Found[] = [];
  private readonly repositories: string[] = [];
  private readonly waiting: Folder[] = [];
  /** All the files of a plugin ask for the same manifests. */
  private readonly exists = memoize((path) => this.locations.exists(path));

  constructor(
    private readonly root: string,
    private readonly locations: Locations,
  ) {}

  *run(): Steps<Discovery> {
    let folder: Folder | undefined = { path: this.root, inAgentFolder: false, links: [] };
    for (let visited = 1; folder; visited++) {
      if (visited % FOLDERS_PER_PAUSE === 0) yield;
      for (const entry of this.entriesOf(folder)) this.visit(folder, entry);
      folder = this.waiting.pop();
    }

    this.files.sort((a, b) => (a.path < b.path ? -1 : 1));
    return { files: this.files, repositories: this.repositories };
  }

  private entriesOf({ path }: Folder): Dirent[] {
    try {
      return readdirSync(path, { withFileTypes: true });
    } catch (error) {
      if (!isMissing(error)) this.files.push(unsearchable(path, error));
      return [];
    }
  }

  private visit(parent: Folder, entry: Dirent): void {
    const { name } = entry;
    const isNested = name === '.git' && parent.path !== this.root;
    if (isNested && isCheckout(parent.path)) this.repositories.push(parent.path);
    if (name === '.git' || name === 'node_modules') return;

    const inAgentFolder = parent.inAgentFolder || this.isAgentFolder(name);
    const couldBeSource =
      inAgentFolder ||
      this.locations.isLooseFile(name) ||
      (hasPluginEnding(name) && mayBePluginFile(`${parent.path}/${name}`));
    if (!entry.isDirectory() && !couldBeSource) return;

    const path = `${parent.path.replace(/\/$/, '')}/${name}`;
    if (entry.isDirectory() && !(couldBeSource && this.isPlaceOfSource(path))) {
      this.waiting.push({ path, inAgentFolder, links: parent.links });
    } else if (entry.isSymbolicLink() && inAgentFolder) {
      this.visitLink(parent, path);
    } else {
      this.addFile(path, entry.isSymbolicLink() || parent.links.length > 0);
    }
  }

  private isAgentFolder(name: string): boolean {
    return name.startsWith('.') && this.locations.folderNames.has(name.toLowerCase());
  }

  /** A mount of a missing file leaves a folder there, which is read to name the cause. */
  private isPlaceOfSource(path: string): boolean {
    return path.endsWith('.json') && this.locations.inProject(this.root, path) !== undefined;
  }

  /** Agents follow a link such as `.claude -> ../shared`. No other link to a folder is followed. */
  private visitLink(parent: Folder, path: string): void {
    const target = realPath(path);
    const leadsNowhere = target === path;
    if (leadsNowhere && !parent.inAgentFolder) {
      // Searching an agent's folder that is a loop of links names the cause.
      this.waiting.push({ path, inAgentFolder: true, links: parent.links });
    } else if (!isFolder(path)) {
      this.addFile(path, true);
    } else if (mayFollow(parent, target)) {
      this.waiting.push({ path, inAgentFolder: true, links: [...parent.links, target] });
    }
  }

  private addFile(path: string, isBehindLink: boolean): void {
    if (this.locations.onMachine(path)) return;
    const placed = this.locations.inProject(this.root, path, this.exists);
    if (placed) this.files.push(isBehindLink ? { ...placed, target: realPath(path) } : placed);
  }
}

/** No link is followed twice on one path, or back up to a folder above it. */
function mayFollow(parent: Folder, target: string): boolean {
  if (parent.links.includes(target) || parent.links.length >= MAX_LINKS) return false;
  return !`${realPath(parent.path)}/`.startsWith(`${target}/`.replace('//', '/'));
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Stands for the sources that the folder may hold. */
const unsearchable = (path: string, error: unknown): Found => {
  const trouble = { message: `the folder cannot be searched: ${causeOf(error)}` };
  return {
    agent: grantwatch,
    kind: configKind,
    scope: 'project',
    path,
    folder: path,
    optional: true,
    isFolder: true,
    trouble,
  };
};

/** The user's and the administrator's sources. */
export function discoverOnMachine(locations: Locations): Placed[] {
  const { home } = locations.machine;
  if (home.includes('\uFFFD') && isGone(home)) {
    throw new UserError(
      `The name of the home folder ${home} is not valid UTF-8, so its files cannot be read.`,
    );
  }
  const paths = new Set([
    ...locations.absolute.flatMap(({ path }) => expand(path)),
    ...locations.shelves.flatMap(pluginFilesOn),
  ]);
  return [...paths].flatMap((path) => locations.onMachine(path) ?? []);
}
