// What git knows about a project's sources.
import { statSync } from 'node:fs';
import { groupBy } from '../core/base/collections.ts';
import { below, contains, join } from '../core/base/paths.ts';
import { type SourceFile, inProject } from '../core/model/source.ts';
import type { Found } from './discover.ts';
import { UserError } from './errors.ts';
import { gitPath, sourcesAmong } from './git-sources.ts';
import { type Entry, Git } from './git.ts';
import type { Project } from './project.ts';
import { Revisions, needRepository } from './revisions.ts';
import { DANGLING } from './text-file.ts';

export interface History {
  /** The sources in the base commit, by path. */
  committed: Map<string, SourceFile>;
  /** The paths that git ignores, or that lie in no repository. */
  outside: Set<string>;
  /** The folders to watch for commits. */
  gitFolders: string[];
}

/** A repository, and the commit that its files are held against, if it has one yet. */
interface Checkout {
  git: Git;
  commit: string | undefined;
}

/** A project's sources by the repository nearest to them. Those in none come under undefined. */
function byRepository(project: Project): Map<string | undefined, Found[]> {
  const { root, repository, discovery } = project;
  const folders = repository ? [root, ...discovery.repositories] : [...discovery.repositories];
  folders.sort((a, b) => b.length - a.length);

  const groups = groupBy(
    [...discovery.files.filter(({ isFolder }) => !isFolder), ...project.included.filter(inProject)],
    ({ path }) => folders.find((folder) => contains(folder, path)),
  );
  // The commit may hold sources that are all gone from the disk.
  if (repository && !groups.has(root)) groups.set(root, []);
  return groups;
}

/** A file behind a link that leaves the repository counts as ignored. */
async function ignoredAmong(git: Git, files: readonly Found[]): Promise<string[]> {
  const ignored = await git.ignored(files.flatMap((file) => gitPath(git.folder, file) ?? []));
  const isIgnored = (file: Found): boolean => {
    const relative = gitPath(git.folder, file);
    return relative === undefined || ignored.has(relative);
  };
  return files.filter(isIgnored).map(({ path }) => path);
}

/** The local files that git ignores. */
export async function ignoredLocalFiles(project: Project): Promise<string[]> {
  const asked = [...byRepository(project)].map(async ([folder, files]) => {
    if (folder === undefined) return [];
    const local = files.filter(({ scope }) => scope === 'local');
    return ignoredAmong(new Git(folder), local);
  });
  return (await Promise.all(asked)).flat();
}

/** It knows of the files that other sources name once the project has been read. */
export async function readHistory(project: Project, base?: string): Promise<History> {
  const top = await topCheckout(project, base);
  const history: History = { committed: new Map(), outside: new Set(), gitFolders: [] };
  for (const [folder, files] of byRepository(project)) {
    const checkout = folder === undefined ? undefined : await checkoutAt(folder, top);
    if (checkout) await addCheckout(history, checkout, project, files);
    else files.forEach(({ path }) => history.outside.add(path));
  }
  // No commit tells whether a file was named, if git does not have the source that names it.
  for (const { path, namedBy = '' } of project.included) {
    if (history.outside.has(namedBy)) history.outside.add(path);
  }
  return history;
}

async function topCheckout(project: Project, base?: string): Promise<Checkout> {
  if (base !== undefined) needRepository(project);
  const git = new Git(project.root);
  return { git, commit: project.repository && (await baseCommit(project, base)) };
}

/** HEAD alone may name none, in a repository that has no commit yet. */
function baseCommit({ root }: Project, base = 'HEAD'): Promise<string | undefined> {
  const git = new Revisions(root);
  return base === 'HEAD' ? git.commit(base) : git.named(base);
}

/**
 * A submodule is held against the commit that the base records for it, and any other nested
 * checkout against its own HEAD.
 */
async function checkoutAt(folder: string, top: Checkout): Promise<Checkout | undefined> {
  if (folder === top.git.folder) return top;

  const git = new Git(folder);
  let head: string | undefined;
  try {
    head = await git.commit('HEAD');
  } catch (error) {
    if (hasOwnGitFolder(folder)) throw error;
    return undefined;
  }

  const relative = below(top.git.folder, folder) ?? '';
  const recorded = top.commit && (await top.git.submoduleAt(top.commit, relative));
  const fetched = recorded ? await git.commit(recorded) : undefined;
  return { git, commit: fetched ?? head };
}

/** What is left of a pruned worktree has none, and git refuses to read another user's. */
function hasOwnGitFolder(folder: string): boolean {
  const stats = statSync(`${folder}/.git`, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return false;
  return process.getuid === undefined || stats.uid === process.getuid();
}

async function addCheckout(
  history: History,
  { git, commit }: Checkout,
  project: Project,
  files: readonly Found[],
): Promise<void> {
  const [tree, gitFolder] = await Promise.all([
    commit ? git.tree(commit) : new Map<string, Entry>(),
    git.ownFolder(),
  ]);
  history.gitFolders.push(gitFolder);

  const committed = await sourcesAmong(git, tree, project, files);
  for (const file of await checkedOut(git, committed, files)) {
    history.committed.set(file.path, file);
  }
  const isUncommitted = ({ path }: Found): boolean => !history.committed.has(path);

  // A committed link that leads nowhere is no change.
  for (const file of files.filter(isUncommitted)) {
    const leadsNowhere = file.target === file.path;
    if (leadsNowhere && tree.get(below(git.folder, file.path) ?? '')?.isLink) {
      history.committed.set(file.path, { ...file, ...DANGLING });
    }
  }

  for (const path of await ignoredAmong(git, files.filter(isUncommitted))) {
    history.outside.add(path);
  }
}

/** Leaves out what a sparse checkout keeps off the disk, since nobody has deleted that. */
async function checkedOut(
  git: Git,
  committed: SourceFile[],
  files: readonly Found[],
): Promise<SourceFile[]> {
  const onDisk = new Set(files.map(({ path }) => path));
  if (committed.every(({ path }) => onDisk.has(path))) return committed;

  const leftOut = await git.leftOut();
  const isLeftOut = (path: string): boolean => leftOut.has(below(git.folder, path) ?? '');
  return committed.filter(({ path }) => onDisk.has(path) || !isLeftOut(path));
}

/** The sources that a commit holds, with those of the submodules that are checked out. */
export async function readCommit(project: Project, commit: string): Promise<SourceFile[]> {
  const top = { git: new Git(project.root), commit };
  const sources: SourceFile[] = [];
  for (const [folder, files] of byRepository(project)) {
    const checkout = folder === undefined ? undefined : await checkoutAt(folder, top);
    if (!checkout?.commit) continue;
    const tree = await checkout.git.tree(checkout.commit);
    sources.push(...(await sourcesAmong(checkout.git, tree, project, files)));
  }
  return sources;
}

/** The sources as the next commit would hold them, and as the base does. */
export async function readStaged(
  project: Project,
  base?: string,
): Promise<{ staged: SourceFile[]; committed: SourceFile[] }> {
  if (!project.repository) {
    throw new UserError(`--staged needs a git repository, and ${project.root} is in none.`);
  }

  const indexFile = process.env.GIT_INDEX_FILE?.replaceAll('\\', '/');
  const git = new Git(project.root, indexFile && join(project.repository, indexFile));
  const commit = await baseCommit(project, base);

  const { files } = project.discovery;
  return {
    staged: await sourcesAmong(git, await git.index(), project, files),
    committed: commit ? await sourcesAmong(git, await git.tree(commit), project, files) : [],
  };
}
