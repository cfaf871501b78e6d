// Where a write lands, and the folders that it needs.
import { existsSync, lstatSync, readlinkSync, realpathSync, rmdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError, codeOf } from './errors.ts';

/** Follows every link, also one to a file or folder that is yet to be made. */
export function targetOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || dirname(path) === path) throw error;
  }

  const folder = targetOf(dirname(path));
  const inFolder = join(folder, basename(path));
  const isLink = lstatSync(inFolder, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(folder, readlinkSync(inFolder))) : inFolder;
}

/**
 * Links can give one file several names. Changes that agree on its content are made once. Others
 * are refused, since the second would overwrite the first.
 */
export function oncePerFile<C>(
  changes: readonly C[],
  describe: (change: C) => { path: string; content: unknown },
): C[] {
  const firsts = new Map<string, C>();
  for (const change of changes) {
    const { path, content } = describe(change);
    const target = targetOf(path);
    const first = firsts.get(target);
    if (first === undefined) {
      firsts.set(target, change);
    } else if (!isDeepStrictEqual(describe(first).content, content)) {
      throw new UserError(
        `${describe(first).path} and ${path} are the same file, so nothing was written. Change it under one name at a time.`,
      );
    }
  }
  return [...firsts.values()];
}

/** The nearest comes first. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

export const missingFolders = (target: string): string[] =>
  foldersAbove(target).filter((folder) => !existsSync(folder));

export function removeEmptyFolders(folders: readonly string[]): void {
  const deepestFirst = [...folders].sort((a, b) => b.length - a.length);
  for (const folder of deepestFirst) {
    try {
      rmdirSync(folder);
    } catch {
      // It holds something, or is gone already.
    }
  }
}
