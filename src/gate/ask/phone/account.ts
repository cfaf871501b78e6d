// What this computer knows of its relay and its phones, in a file that only the user can read.
import { rmSync } from 'node:fs';
import { UserError } from '../../../workspace/errors.ts';
import { stateFolder } from '../../../workspace/machine.ts';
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

export const saveAccount = (home: string, account: Account): void =>
  writeState(pathOf(home), account);
export const forgetAccount = (home: string): void => rmSync(pathOf(home), { force: true });

export function switchPhone(home: string, on: boolean): void {
  const account = accountOf(home);
  if (on && !account?.phones.length) {
    throw new UserError('No phone is paired. Run: grantwatch pair');
  }
  if (account) saveAccount(home, { ...account, on });
}
