import { existsSync, statSync } from 'node:fs';
import { dirname } from '../core/base/paths.ts';

const PARTS = ['HEAD', 'objects', 'refs', 'index'];

/**
 * Git passes over a `.git` folder that lacks its parts, such as the empty one that a sandbox
 * leaves. One that has lost only some counts here, so that its damage is reported.
 */
export function isCheckout(folder: string): boolean {
  const git = `${folder}/.git`;
  if (!existsSync(git)) return false;

  let found = 0;
  for (const part of PARTS) {
    if (existsSync(`${git}/${part}`)) found++;
    if (found === 2) return true;
  }
  // A worktree or a submodule has a file that names the folder.
  return statSync(git, { throwIfNoEntry: false })?.isFile() === true;
}

/** The top of the checkout that holds a folder, found without running git. */
export function repositoryOf(folder: string): string | undefined {
  for (let at = folder; ; at = dirname(at)) {
    if (isCheckout(at)) return at;
    if (dirname(at) === at) return undefined;
  }
}
