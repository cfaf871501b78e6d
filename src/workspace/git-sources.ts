// Picks a project's sources out of a commit or the index, and reads them.
import type { Placed } from '../core/agents/locations.ts';
import { unique } from '../core/base/collections.ts';
import { basename, below, dirname, join } from '../core/base/paths.ts';
import { oneByOne } from '../core/base/steps.ts';
import type { SourceFile } from '../core/model/source.ts';
import type { Found } from './discover.ts';
import type { Entry, Git } from './git.ts';
import { realPath } from './machine.ts';
import type { Project } from './project.ts';
import { inSlices } from './slices.ts';
import type { Content } from './text-file.ts';

const IN_NODE_MODULES = /(^|\/)node_modules\//;

/** Where git has a file. Behind a link that is the target, which may be outside the repository. */
export const gitPath = (folder: string, { path, target }: Found): string | undefined =>
  target === undefined ? below(folder, path) : below(realPath(folder), target);

export async function sourcesAmong(
  git: Git,
  entries: Map<string, Entry>,
  project: Project,
  onDisk: readonly Found[],
): Promise<SourceFile[]> {
  const inGit = await inSlices(
    oneByOne(entries, ([relative, entry]) => {
      const placed = sourceAt(git.folder, relative, project);
      return placed ? [{ placed, entry }] : [];
    }),
  );
  const wanted = new Map(inGit.map((each) => [each.placed.path, each]));

  // A file behind a linked folder is in git under the name that it really has.
  for (const file of onDisk) {
    if (file.target === undefined || wanted.has(file.path)) continue;
    const entry = entries.get(gitPath(git.folder, file) ?? '');
    if (entry) wanted.set(file.path, { placed: file, entry });
  }

  const contents = await git.contents(unique([...wanted.values()].map(({ entry }) => entry.id)));
  const files: SourceFile[] = [];
  for (const { placed, entry } of wanted.values()) {
    const stored = contents.get(entry.id);
    const content = entry.isLink ? await behindLink(git, entries, placed, stored) : stored;
    if (content) files.push({ ...placed, ...content });
  }
  return files;
}

export function sourceAt(folder: string, relative: string, project: Project): Placed | undefined {
  const { root, locations } = project;
  // A repository can have very many files, so the cheap tests come first.
  const isHidden = relative.startsWith('.') || relative.includes('/.');
  if (!isHidden && !locations.isLooseFile(basename(relative))) return undefined;
  if (IN_NODE_MODULES.test(relative)) return undefined;

  const path = join(folder, relative);
  return locations.onMachine(path) ? undefined : locations.inProject(root, path);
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
