// What git knows about a project's sources.
import type { Placed } from '../core/agents/locations.ts';
import { groupBy, unique } from '../core/base/collections.ts';
import { basename, below, contains, dirname, join } from '../core/base/paths.ts';
import { oneByOne } from '../core/base/steps.ts';
import type { SourceFile } from '../core/model/source.ts';
import type { Found } from './discover.ts';
import { UserError } from './errors.ts';
import { type Entry, Git } from './git.ts';
import { realPath } from './machine.ts';
import type { Project } from './project.ts';
import { inSlices } from './slices.ts';
import { type Content, DANGLING } from './text-file.ts';

export interface History {
  /** The sources in the base commit, by path. */
  committed: Map<string, SourceFile>;
  /** The paths that git ignores, or that lie in no repository. */
  outside: Set<string>;
  /** The folders to watch for commits. */
  gitFolders: string[];
}

/** The repositories of a project, each with the sources that are nearest to it. Those in none come under undefined. */
function byRepository({ root, repository, discovery }: Project): Map<string | undefined, Found[]> {
  const folders = [...(repository ? [root] : []), ...discovery.repositories].sort(
    (a, b) => b.length - a.length,
  );
  const groups = groupBy(
    discovery.files.filter(({ isFolder }) => !isFolder),
    ({ path }) => folders.find((folder) => contains(folder, path)),
  );
  return repository && !groups.has(root) ? groups.set(root, []) : groups;
}

/** Where git has a file: behind a link that is the link's target, which may be outside the repository. */
const gitPath = (folder: string, { path, target }: Found): string | undefined =>
  target === undefined ? below(folder, path) : below(realPath(folder), target);

async function ignoredAmong(git: Git, files: readonly Found[]): Promise<string[]> {
  const ignored = await git.ignored(files.flatMap((file) => gitPath(git.folder, file) ?? []));
  return files
    .filter(
      (file) =>
        ignored.has(gitPath(git.folder, file) ?? '') || gitPath(git.folder, file) === undefined,
    )
    .map(({ path }) => path);
}

/** The local files that git ignores. */
export async function ignoredLocalFiles(project: Project): Promise<string[]> {
  const asked = [...byRepository(project)].map(async ([folder, files]) =>
    folder === undefined
      ? []
      : ignoredAmong(
          new Git(folder),
          files.filter(({ scope }) => scope === 'local'),
        ),
  );
  return (await Promise.all(asked)).flat();
}

/** A submodule is held against the commit that the base records for it, and any other nested checkout against its own HEAD. */
export async function readHistory(project: Project, base?: string): Promise<History> {
  const history: History = { committed: new Map(), outside: new Set(), gitFolders: [] };
  if (base !== undefined && !project.repository) {
    throw new UserError(`--base needs a git repository, and ${project.root} is in none.`);
  }
  const top = new Git(project.root);
  const topCommit = project.repository && (await top.commit(base ?? 'HEAD'));
  if (!topCommit && base !== undefined && base !== 'HEAD') {
    throw new UserError(
      `--base ${base} names no commit in this repository. In CI, fetch it first.`,
    );
  }
  for (const [folder, files] of byRepository(project)) {
    const nested = folder === undefined || folder === project.root ? undefined : new Git(folder);
    // What is left of a pruned worktree is in no repository.
    const own = await nested?.commit('HEAD').catch(() => null);
    if (folder === undefined || own === null) {
      for (const { path } of files) history.outside.add(path);
      continue;
    }
    const recorded =
      nested && topCommit && (await top.submoduleAt(topCommit, below(project.root, folder) ?? ''));
    await addRepository(
      history,
      nested ?? top,
      nested ? ((recorded && (await nested.commit(recorded))) ?? own) : topCommit,
      project,
      files,
    );
  }
  return history;
}

async function addRepository(
  history: History,
  git: Git,
  commit: string | undefined,
  project: Project,
  files: readonly Found[],
): Promise<void> {
  const [tree, gitFolder] = await Promise.all([
    commit ? git.tree(commit) : new Map<string, Entry>(),
    git.ownFolder(),
  ]);
  const committed = await sourcesAmong(git, tree, project, files);
  const onDisk = new Set(files.map(({ path }) => path));
  const leftOut = committed.some(({ path }) => !onDisk.has(path)) ? await git.leftOut() : undefined;
  for (const file of committed) {
    if (onDisk.has(file.path) || !leftOut?.has(below(git.folder, file.path) ?? '')) {
      history.committed.set(file.path, file);
    }
  }
  // A committed link that leads nowhere is no change.
  for (const file of files.filter(
    ({ path, target }) => target === path && !history.committed.has(path),
  )) {
    if (tree.get(below(git.folder, file.path) ?? '')?.isLink) {
      history.committed.set(file.path, { ...file, ...DANGLING });
    }
  }
  for (const path of await ignoredAmong(
    git,
    files.filter((file) => !history.committed.has(file.path)),
  )) {
    history.outside.add(path);
  }
  history.gitFolders.push(gitFolder);
}

/** The sources as the next commit would hold them, and as the base does. */
export async function readStaged(
  project: Project,
  base = 'HEAD',
): Promise<{ staged: SourceFile[]; committed: SourceFile[] }> {
  if (!project.repository) {
    throw new UserError(`--staged needs a git repository, and ${project.root} is in none.`);
  }
  const { GIT_INDEX_FILE } = process.env;
  const git = new Git(
    project.root,
    GIT_INDEX_FILE && join(project.repository, GIT_INDEX_FILE.replaceAll('\\', '/')),
  );
  const commit = await git.commit(base);
  if (!commit && base !== 'HEAD') {
    throw new UserError(`--base ${base} names no commit in this repository.`);
  }
  const { files } = project.discovery;
  return {
    staged: await sourcesAmong(git, await git.index(), project, files),
    committed: commit ? await sourcesAmong(git, await git.tree(commit), project, files) : [],
  };
}

async function sourcesAmong(
  git: Git,
  entries: Map<string, Entry>,
  { root, locations }: Project,
  onDisk: readonly Found[],
): Promise<SourceFile[]> {
  const place = (relative: string): Placed | undefined => {
    const isCandidate =
      (relative.startsWith('.') ||
        relative.includes('/.') ||
        locations.isLooseFile(basename(relative))) &&
      !/(^|\/)node_modules\//.test(relative);
    const path = isCandidate ? join(git.folder, relative) : undefined;
    return path === undefined || locations.onMachine(path)
      ? undefined
      : locations.inProject(root, path);
  };
  const inGit = await inSlices(
    oneByOne(entries, ([relative, entry]) => {
      const placed = place(relative);
      return placed ? [{ placed, entry }] : [];
    }),
  );
  const wanted = new Map(inGit.map((each) => [each.placed.path, each]));
  // A file behind a linked folder is in git under the name that it really has.
  for (const file of onDisk.filter(
    ({ target, path }) => target !== undefined && !wanted.has(path),
  )) {
    const entry = entries.get(gitPath(git.folder, file) ?? '');
    if (entry) wanted.set(file.path, { placed: file, entry });
  }

  const contents = await git.contents(unique([...wanted.values()].map(({ entry }) => entry.id)));
  const files: SourceFile[] = [];
  for (const { placed, entry } of wanted.values()) {
    let content: Content | undefined = contents.get(entry.id);
    if (entry.isLink) {
      const target = entries.get(
        below(git.folder, join(dirname(placed.path), content?.text ?? '')) ?? '',
      );
      content =
        target && !target.isLink ? (await git.contents([target.id])).get(target.id) : undefined;
    }
    if (content) files.push({ ...placed, ...content });
  }
  return files;
}
