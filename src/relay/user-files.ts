import { type FSWatcher, existsSync, mkdirSync, watch } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Users } from './store.ts';

/**
 * One empty file for each user, so that they can be changed while a relay has the database locked.
 */
export function userFiles(folder: string): Users {
  const path = (user: string): string => join(folder, 'users', user);
  async function add(user: string): Promise<void> {
    await mkdir(join(folder, 'users'), { recursive: true, mode: 0o700 });
    await writeFile(path(user), '', { mode: 0o600 });
  }
  return {
    add,
    // A removal deletes the token from this same folder, so there is none to remember.
    enrol: (user) => add(user).then(() => 'known'),
    has: (user) => Promise.resolve(existsSync(path(user))),
    async remove(user) {
      const existed = existsSync(path(user));
      await rm(path(user), { force: true });
      return existed;
    },
  };
}

/** `remove-user` is another process. With no watcher, a waiting poll learns of it at its end. */
export function watchRemovals(
  folder: string,
  onRemoval: () => void,
  warn: (error: unknown) => void,
): FSWatcher | undefined {
  const users = join(folder, 'users');
  try {
    mkdirSync(users, { recursive: true, mode: 0o700 });
    return watch(users, { persistent: false }, (_event, name) => {
      if (!name || !existsSync(join(users, name))) onRemoval();
    }).on('error', warn);
  } catch (error) {
    warn(error);
    return undefined;
  }
}
