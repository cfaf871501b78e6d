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

/** A phone that the relay no longer had, though this computer did not unpair it. */
export interface LostPhone extends Pick<Phone, 'name' | 'keyId'> {
  noticedAt: string;
}

export interface Account {
  relay: Relay;
  /** Held calls go to the phones. */
  on: boolean;
  phones: Phone[];
  /** Since a phone was last paired. */
  lost?: LostPhone[];
  /** Since when the relay refuses the token. */
  refusedAt?: string;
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
    saveAccount(home, { on: false, phones: [], ...before, relay, refusedAt: undefined });
  });
}

export function addPhone(home: string, phone: Phone): void {
  withWriteLock(() => {
    const account = signedIn(home);
    const phones = [...account.phones, phone];
    saveAccount(home, { ...account, on: true, phones, lost: undefined });
  });
}

function without(account: Account, gone: readonly Phone[]): Account {
  const phones = account.phones.filter(
    ({ channel }) => !gone.some((phone) => phone.channel === channel),
  );
  return { ...account, phones, on: account.on && phones.length > 0 };
}

export function removePhones(home: string, gone: readonly Phone[]): void {
  withWriteLock(() => saveAccount(home, without(signedIn(home), gone)));
}

/** `changed` returns nothing if all is as it should be, and then no lock is taken. */
function amend(home: string, changed: (account: Account) => Account | undefined): void {
  const next = (): Account | undefined => {
    const account = accountOf(home);
    return account && changed(account);
  };
  if (!next()) return;
  withWriteLock(() => {
    const account = next();
    if (account) saveAccount(home, account);
  });
}

/**
 * Takes the relay's word on which of the `asked` phones it has. One that was paired since the
 * question is left alone. Returns those that are forgotten.
 */
export function dropUnknownPhones(
  home: string,
  knownChannels: readonly string[],
  asked: readonly Phone[],
): Phone[] {
  const unknown = asked.filter(({ channel }) => !knownChannels.includes(channel));
  const noticedAt = new Date().toISOString();
  let gone: Phone[] = [];
  amend(home, (account) => {
    gone = account.phones.filter(({ channel }) => unknown.some((each) => each.channel === channel));
    if (gone.length === 0) {
      return account.refusedAt ? { ...account, refusedAt: undefined } : undefined;
    }

    const lost = gone.map(({ name, keyId }) => ({ name, keyId, noticedAt }));
    return {
      ...without(account, gone),
      lost: [...(account.lost ?? []), ...lost],
      refusedAt: undefined,
    };
  });
  return gone;
}

/** The pairings are kept: a relay that was started on the wrong data refuses every token. */
export function noteSignedOut(home: string): void {
  amend(home, (account) =>
    account.refusedAt ? undefined : { ...account, refusedAt: new Date().toISOString() },
  );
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
