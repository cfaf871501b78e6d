import type { Users } from './store.ts';
import { holdsToken, ownToken, retireToken, sha256 } from './tokens.ts';

/** The user whose token the relay prints. */
export interface FirstUser {
  token: string;
  /** The store's users, with this one put back whenever the store turns out to have lost it. */
  users: Users;
  /** Puts it back now, if need be. Returns false if it was removed on purpose. */
  keep: () => Promise<boolean>;
}

/**
 * A store that has lost its data has also lost the record of a removal. So a removal deletes the
 * token's file, and only a token that is still in its file is put back.
 */
export async function enrolFirstUser(
  folder: string,
  users: Users,
  warn: (message: string) => void,
): Promise<FirstUser> {
  const token = ownToken(folder);
  const id = sha256(token);
  if ((await users.enrol(id)) === 'removed') {
    retireToken(folder, id);
    return enrolFirstUser(folder, users, warn);
  }

  async function keep(): Promise<boolean> {
    if (await users.has(id)) return true;
    if (!holdsToken(folder, id)) return false;

    const outcome = await users.enrol(id);
    if (outcome === 'removed') retireToken(folder, id);
    if (outcome === 'added') {
      warn(
        'Redis has lost its data. The printed token works again, but added users and pairings are gone',
      );
    }
    return outcome !== 'removed';
  }

  return {
    token,
    keep,
    users: { ...users, has: (user) => (user === id ? keep() : users.has(user)) },
  };
}
