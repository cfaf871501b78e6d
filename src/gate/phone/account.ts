// What this computer knows of its relay and its phones, in a file that only the user can read.
import { readFileSync, rmSync } from 'node:fs';
import { writePrivateJson } from '../../workspace/atomic-write.ts';
import { UserError, isMissing } from '../../workspace/errors.ts';
import { stateFolder } from '../../workspace/machine.ts';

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

const VERSION = 1;
const pathOf = (home: string): string => `${stateFolder({ home })}/phone.json`;

export function accountOf(home: string): Account | undefined {
  try {
    const { version, ...account } = JSON.parse(readFileSync(pathOf(home), 'utf8')) as Account & { version: number };
    if (version === VERSION && URL.canParse(account.relay.url) && Array.isArray(account.phones)) return account;
  } catch (error) {
    if (isMissing(error)) return undefined;
  }
  throw new UserError(`${pathOf(home)} is damaged, or from a newer Grantwatch. Delete it, then sign in and pair again.`);
}

export function signedIn(home: string): Account {
  const account = accountOf(home);
  if (!account) throw new UserError('Sign in to a relay first: grantwatch login URL --token TOKEN');
  return account;
}

export const saveAccount = (home: string, account: Account): void => writePrivateJson(pathOf(home), { version: VERSION, ...account });
export const forgetAccount = (home: string): void => rmSync(pathOf(home), { force: true });

export function switchPhone(home: string, on: boolean): void {
  const account = accountOf(home);
  if (on && !account?.phones.length) throw new UserError('No phone is paired. Run: grantwatch pair');
  if (account) saveAccount(home, { ...account, on });
}
