// What this computer knows of its relay and its phones, in a file that only the user can read.
import { writeFiles } from '../../../workspace/atomic-write.ts';
import { UserError } from '../../../workspace/errors.ts';
import { stateFolder } from '../../../workspace/machine.ts';
import { withWriteLock } from '../../../workspace/write-lock.ts';
import { readState, writeState } from '../../state-file.ts';

export interface Relay {
  /** Without a slash at the end. */
  url: string;
  token: string;
  /** A private certificate authority, as PEM. */
  ca?: string;
  /** Any certificate is accepted. */
  insecure?: boolean;
}

export interface Phone {
  channel: string;
  name: string;
  pairedAt: string;
  signingKey: string;
  keyId: string;
  boxKey: string;
}

export interface Account {
  relay: Relay;
  /** Held calls go to the phones. */
  on: boolean;
  phones: Phone[];
}

const pathOf = (home: string): string => `${stateFolder({ home })}/phone.json`;

export const accountOf = (home: string): Account | undefined =>
  readState<Account>(
    pathOf(home),
    (account) =>
      URL.canParse(account.relay.url) && Array.isArray(account.phones) ? account : undefined,
    'Delete it, then sign in and pair again.',
  );

export function signedIn(home: string): Account {
  const account = accountOf(home);
  if (!account) {
    throw new UserError(
      'Sign in to a relay first: grantwatch login URL --token TOKEN. To start one of your own: grantwatch relay',
    );
  }
  return account;
}

const saveAccount = (home: string, account: Account): void => writeState(pathOf(home), account);

export function forgetAccount(home: string): void {
  if (accountOf(home)) writeFiles([{ path: pathOf(home), content: null }]);
}

export function saveRelay(home: string, relay: Relay): void {
  withWriteLock(() => {
    const before = accountOf(home);
    const isSame = before?.relay.url === relay.url && before.relay.token === relay.token;
    if (before?.phones.length && !isSame) {
      throw new UserError(
        `Your phones are paired under another sign-in, at ${before.relay.url}. Sign out first, which unpairs them.`,
      );
    }
    saveAccount(home, { on: false, phones: [], ...before, relay });
  });
}

export function addPhone(home: string, phone: Phone): void {
  withWriteLock(() => {
    const account = signedIn(home);
    saveAccount(home, { ...account, on: true, phones: [...account.phones, phone] });
  });
}

export function removePhones(home: string, gone: readonly Phone[]): void {
  withWriteLock(() => {
    const account = signedIn(home);
    const phones = account.phones.filter(
      ({ channel }) => !gone.some((phone) => phone.channel === channel),
    );
    saveAccount(home, { ...account, phones, on: account.on && phones.length > 0 });
  });
}

export function switchPhone(home: string, on: boolean): void {
  withWriteLock(() => {
    const account = accountOf(home);
    if (on && !account?.phones.length) {
      throw new UserError('No phone is paired. Run: grantwatch pair');
    }
    if (account) saveAccount(home, { ...account, on });
  });
}
