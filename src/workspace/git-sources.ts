// Picks a project's sources out of a commit or the index, and reads them.
import { lstatSync } from 'node:fs';
import { type Named, placeAmong } from '../core/agents/includes.ts';
import type { Placed } from '../core/agents/locations.ts';
import type { Exists } from '../core/agents/plugins/placing.ts';
import { mayBePluginFile } from '../core/agents/plugins/screen.ts';
import { groupBy, unique } from '../core/base/collections.ts';
import { basename, below, contains, dirname, join } from '../core/base/paths.ts';
import { type Steps, oneByOne } from '../core/base/steps.ts';
import {
  type SourceFile,
  concernsAgents,
  isGeneral,
  mayConcernAgents,
} from '../core/model/source.ts';
import type { Found } from './discover.ts';
import type { Entry, Git } from './git.ts';
import { realPath } from './machine.ts';
import { filesNamed } from './named-files.ts';
import type { Project } from './project.ts';
import { inSlices } from './slices.ts';
import type { Content } from './text-file.ts';

const IN_NODE_MODULES = /(^|\/)node_modules\//;

/** Where git has a file. Behind a link that is the target, which may be outside the repository. */
export const gitPath = (folder: string, { path, target }: Found): string | undefined =>
  target === undefined ? below(folder, path) : below(realPath(folder), target);

/** A source, and what git has for it. */
interface Wanted {
  placed: Placed;
  entry: Entry;
}

/** With the files that they name. What the same sources name on disk plays no part. */
export async function sourcesAmong(
  git: Git,
  entries: Map<string, Entry>,
  project: Project,
  onDisk: readonly Found[],
): Promise<SourceFile[]> {
  const exists = (path: string): boolean => entries.has(below(git.folder, path) ?? '');
  const inGit = await inSlices(
    oneByOne(entries, ([relative, entry]) => {
      const placed = sourceAt(git.folder, relative, project, exists);
      return placed ? [{ placed, entry }] : [];
    }),
  );
  const namedOutside = onDisk.filter(({ namedBy }) => namedBy && !contains(git.folder, namedBy));
  const linked = await behindKnownLinks(git, entries, onDisk);
  let wanted = [...inGit, ...withEntries([...linked, ...namedOutside], git, entries)];

  const files = new Map<string, SourceFile>();
  const isFresh = ({ path, namedBy }: Placed): boolean => {
    const known = files.get(path);
    return !known || (isGeneral(known) && known.namedBy === undefined && namedBy !== undefined);
  };
  while (wanted.length > 0) {
    const fresh = wanted.filter(({ placed }) => isFresh(placed));
    const read = await inSlices(onlySources(await withContents(git, entries, fresh), project));
    for (const file of read) {
      if (isFresh(file)) files.set(file.path, file);
    }
    wanted = await inSlices(namedAmong(read, git, entries, project));
  }
  return [...files.values()];
}

/**
 * A file behind a linked folder is in git under the name that it really has. It was a source only
 * if the link was there too, which git cannot tell of one that it ignores.
 */
async function behindKnownLinks(
  git: Git,
  entries: Map<string, Entry>,
  onDisk: readonly Found[],
): Promise<Found[]> {
  const linked = onDisk.filter(({ target, namedBy }) => target && namedBy === undefined);
  const byLink = groupBy(linked, ({ path }) => firstLinkTo(path, git.folder));
  const absent = [...byLink.keys()].flatMap((link) => (link && !entries.has(link) ? link : []));
  if (absent.length === 0) return linked;

  const ignored = await git.ignored(absent);
  const isNew = (link = ''): boolean => absent.includes(link) && !ignored.has(link);
  return [...byLink].flatMap(([link, files]) => (isNew(link) ? [] : files));
}

/** Relative to the folder. */
function firstLinkTo(path: string, folder: string): string | undefined {
  const names = below(folder, path)?.split('/') ?? [];
  return names
    .map((_, index) => names.slice(0, index + 1).join('/'))
    .find((start) => lstatSync(`${folder}/${start}`, { throwIfNoEntry: false })?.isSymbolicLink());
}

function* onlySources(files: readonly SourceFile[], project: Project): Steps<SourceFile[]> {
  const sources: SourceFile[] = [];
  for (const file of files.filter(mayConcernAgents)) {
    if (!isGeneral(file) || concernsAgents(yield* project.parsingStored(file))) sources.push(file);
  }
  return sources;
}

function withEntries(files: readonly Found[], git: Git, entries: Map<string, Entry>): Wanted[] {
  return files.flatMap((placed) => {
    const entry = entries.get(gitPath(git.folder, placed) ?? '');
    return entry ? { placed, entry } : [];
  });
}

function* namedAmong(
  files: readonly SourceFile[],
  git: Git,
  entries: Map<string, Entry>,
  project: Project,
): Steps<Wanted[]> {
  const wanted: Wanted[] = [];
  for (const file of files) {
    for (const named of yield* project.namedIn(file)) {
      const linked = filesNamed([named], project.root, new Set()).filter(({ target }) => target);
      wanted.push(...matching(named, git.folder, entries), ...withEntries(linked, git, entries));
      yield;
    }
  }
  return wanted;
}

function matching(named: Named, folder: string, entries: Map<string, Entry>): Wanted[] {
  const pattern = below(folder, named.pattern);
  if (pattern === undefined) return [];

  const [stem = ''] = pattern.split('*');
  const near =
    stem === pattern ? [pattern] : [...entries.keys()].filter((key) => key.startsWith(stem));
  return near.flatMap((relative) => {
    const entry = entries.get(relative);
    const placed = placeAmong([named], join(folder, relative));
    return entry && placed ? { placed, entry } : [];
  });
}

async function withContents(
  git: Git,
  entries: Map<string, Entry>,
  wanted: readonly Wanted[],
): Promise<SourceFile[]> {
  const contents = await git.contents(unique(wanted.map(({ entry }) => entry.id)));
  const files: SourceFile[] = [];
  for (const { placed, entry } of wanted) {
    const stored = contents.get(entry.id);
    const content = entry.isLink ? await behindLink(git, entries, placed, stored) : stored;
    if (content) files.push({ ...placed, ...content });
  }
  return files;
}

/** Without `exists`, it is the disk that tells which folders are plugins. */
export function sourceAt(
  folder: string,
  relative: string,
  project: Project,
  exists?: Exists,
): Placed | undefined {
  const { root, locations } = project;
  // A repository can have very many files, so the cheap tests come first.
  const isHidden = relative.startsWith('.') || relative.includes('/.');
  if (!isHidden && !locations.isLooseFile(basename(relative)) && !mayBePluginFile(relative)) {
    return undefined;
  }
  if (IN_NODE_MODULES.test(relative)) return undefined;

  const path = join(folder, relative);
  return locations.onMachine(path) ? undefined : locations.inProject(root, path, exists);
}

/** Git stores a link as a file whose text is the target. A link to a link is not followed. */
async function behindLink(
  git: Git,
  entries: Map<string, Entry>,
  link: Placed,
  stored: Content | undefined,
): Promise<Content | undefined> {
  const path = join(dirname(link.path), stored?.text ?? '');
  const target = entries.get(below(git.folder, path) ?? '');
  if (!target || target.isLink) return undefined;
  return (await git.contents([target.id])).get(target.id);
}
