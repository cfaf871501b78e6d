// Finds the checkouts under a folder, and tells a damaged one, without running git.
import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from '../core/base/paths.ts';
import { type Steps, finish } from '../core/base/steps.ts';
import { UserError, isMissing } from './errors.ts';
import { isCheckout } from './repository.ts';
import { readText } from './text-file.ts';

/** A sandbox leaves an empty `.git` behind, which was never a repository. */
function hasGit(folder: string): boolean {
  try {
    return readdirSync(`${folder}/.git`).length > 0;
  } catch {
    return existsSync(`${folder}/.git`);
  }
}

/**
 * The outermost checkouts, and the folders that cannot be searched for any. Where there are none,
 * the folder itself is the project.
 */
export const checkoutsUnder = (top: string): string[] => finish(findingCheckouts(top));

function* findingCheckouts(top: string): Steps<string[]> {
  if (!statSync(top, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${top} is not a folder.`);
  }

  const found: string[] = [];
  const waiting = [top];
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    const entries = hasGit(folder) ? undefined : entriesOf(folder);
    if (!entries) found.push(folder);

    for (const entry of entries ?? []) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && entry.name !== 'node_modules') waiting.push(path);
      else if (entry.isSymbolicLink() && hasGit(path)) found.push(path);
    }
    yield;
  }
  return found.length > 0 ? found.sort() : [top];
}

function entriesOf(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return isMissing(error) ? [] : undefined;
  }
}

/** What shows that a checkout is damaged or unfinished, so that its files may not be all there. */
export function damageOf(folder: string): string | undefined {
  if (!hasGit(folder)) return undefined;
  if (!isCheckout(folder)) return 'its .git lacks the parts of a repository';

  // A worktree or a submodule has a file that names the folder.
  const named = /^gitdir: (.*)/.exec(readText(`${folder}/.git`)?.text ?? '')?.[1];
  const own = join(folder, named?.replaceAll('\\', '/') ?? '.git');
  if (!/^(ref: refs\/|[\da-f]{40})/.test(readText(`${own}/HEAD`)?.text ?? '')) {
    return 'its HEAD is missing or damaged';
  }

  const isEmpty = readdirSync(folder).length === 1;
  const hasFetched = existsSync(`${own}/packed-refs`);
  if (isEmpty && hasFetched && !existsSync(`${own}/index`)) {
    return 'its files were never checked out';
  }
  return undefined;
}
