// The sources that `git checkout` and `git restore` put back, with the text that they would get,
// and those that a diff from git changes.
import { unique } from '../../core/base/collections.ts';
import type { Write } from '../../core/calls/call.ts';
import { isGeneral } from '../../core/model/source.ts';
import { Git } from '../../workspace/git.ts';
import { readText } from '../../workspace/text-file.ts';
import type { Neighbourhood } from './neighbourhood.ts';
import { reaches } from './protection.ts';

/** Any other write stays as it is. */
export async function restoredBy(write: Write, around: Neighbourhood): Promise<Write[]> {
  const { path, revision } = write;
  if (revision === undefined) return [write];

  const { root, repository } = around.project;
  const git = new Git(root);
  const isInRepository = repository && `${path}/`.startsWith(`${root}/`);
  const commit = isInRepository ? await git.commit(revision) : undefined;
  if (commit === undefined) return revision === 'HEAD' ? [write] : unknownCommit(write, around);

  if (write.comparedWith) return patchedBetween(commit, write, around);

  // `git restore` also removes the files that the commit lacks.
  const [tree, index] = await Promise.all([git.tree(commit), git.index()]);
  const names = unique([...tree.keys(), ...(revision === 'HEAD' ? [] : index.keys())]);

  const sources = names.filter((name) => {
    const file = `${root}/${name}`;
    const placed = around.identify(file);
    if (!placed || !reaches(path, file)) return false;
    // There can be thousands of general files, too many to read each from git.
    return !isGeneral(placed) || file === path || tree.get(name)?.id !== index.get(name)?.id;
  });
  const isAimedAtSources = revision !== 'HEAD' && path !== root;
  const writes: Write[] = around.identify(path) && sources.length === 0 ? [write] : [];
  for (const name of sources) {
    const file = `${root}/${name}`;
    const text = (await git.fileAt(commit, name))?.text;
    const matters = isAimedAtSources || file === path || text !== readText(file)?.text;
    if (matters) writes.push({ ...write, path: file, apply: () => text });
  }
  return writes;
}

/** The sources that differ between two commits, whose diff is applied. */
async function patchedBetween(
  commit: string,
  write: Write,
  around: Neighbourhood,
): Promise<Write[]> {
  const { root } = around.project;
  const git = new Git(root);
  const other = await git.commit(write.comparedWith ?? 'HEAD');
  if (other === undefined) return unknownCommit(write, around);

  const [one, two] = await Promise.all([git.tree(commit), git.tree(other)]);
  return unique([...one.keys(), ...two.keys()])
    .filter((name) => one.get(name)?.id !== two.get(name)?.id)
    .map((name) => `${root}/${name}`)
    .filter((path) => around.identify(path) && reaches(write.path, path))
    .map((path) => ({ ...write, path }));
}

/** The line may fetch the commit, or fill in its name, so any source could change. */
function unknownCommit(write: Write, around: Neighbourhood): Write[] {
  const { root } = around.project;
  if (write.path !== root) return [{ ...write, takesContents: true, isFolder: true }];
  const sources = around.sourcesFor(root).filter(({ folder }) => folder === root);
  return sources.map(({ path }) => ({ ...write, path }));
}
