// Joining and leaving a relay.
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { UserError, causeOf } from '../../../workspace/errors.ts';
import { withWriteLock } from '../../../workspace/write-lock.ts';
import { accountOf, forgetAccount, saveRelay } from './account.ts';
import { RelayError, callRelay } from './client.ts';
import { type PendingRemoval, finishRemovals, pendingRemovals, startRemovals } from './removals.ts';

/** Printable ASCII with no space, as an HTTP header can carry it. */
const TOKEN = /^[\x21-\x7e]+$/;

/** No relay answers at the address. */
export class AddressError extends UserError {}

function isPlainWebUrl({ protocol, username, password, search, hash }: URL): boolean {
  const extras = [username, password, search, hash];
  return /^https?:$/.test(protocol) && extras.every((part) => part === '');
}

export function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !isPlainWebUrl(url)) {
    throw new AddressError(
      'The URL must be like https://relay.example.com, with no user, query or fragment.',
    );
  }
  return url.href.replace(/\/+$/, '');
}

function authorityIn(path: string): string {
  try {
    const pem = readFileSync(path, 'utf8');
    new X509Certificate(pem);
    return pem;
  } catch (error) {
    throw new UserError(`${path} cannot be read as a PEM certificate: ${causeOf(error)}`);
  }
}

export async function signIn(
  home: string,
  address: string,
  token: string,
  { caFile, insecure }: { caFile?: string; insecure?: boolean } = {},
): Promise<string> {
  const url = checkedUrl(address);
  if (!TOKEN.test(token)) {
    throw new UserError('Give the sign-in token that the relay prints at its start.');
  }

  const relay = { url, token, ca: caFile && authorityIn(caFile), insecure };
  await callRelay(relay, 'GET', '/v1/me').catch((error: unknown) => {
    const isAddress = error instanceof RelayError && (!error.refusal || error.isNotFound);
    throw isAddress ? new AddressError(error.message) : error;
  });

  saveRelay(home, relay);
  await finishRemovals(home);
  return url;
}

/** `signedOut` is whether there was anything to leave. */
export async function signOut(
  home: string,
): Promise<{ signedOut: boolean; pending: PendingRemoval[] }> {
  const signedOut = withWriteLock(() => {
    const account = accountOf(home);
    if (account) startRemovals(home, account.phones);
    forgetAccount(home);
    return account !== undefined;
  });
  await finishRemovals(home);
  return { signedOut, pending: pendingRemovals(home) };
}
