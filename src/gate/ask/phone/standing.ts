// Asks the relay who is really paired, and brings this computer's list in line.
import type { Channels } from '../../../approval/routes.ts';
import { causeOf } from '../../../workspace/errors.ts';
import {
  type Account,
  type Phone,
  type Relay,
  accountOf,
  dropUnknownPhones,
  noteSignedOut,
} from './account.ts';
import { RelayError, callRelay } from './client.ts';
import { type PendingRemoval, finishRemovals, pendingRemovals } from './removals.ts';

type Listed = Channels['channels'][number];

export type Connection =
  { state: 'connected' | 'refused' | 'unchecked' } | { state: 'unreachable'; cause: string };

export interface Standing {
  account?: Account;
  connection: Connection;
  /** How the latest push went, by channel. */
  pushes: Map<string, Listed['push']>;
  pending: PendingRemoval[];
}

/** Undefined if the relay gives no list. One of 0.2.0 has none, and no notices either. */
export async function listChannels(relay: Relay): Promise<Listed[] | undefined> {
  try {
    const channels = (await callRelay<Channels>(relay, 'GET', '/v1/channels'))?.channels;
    return Array.isArray(channels) && channels.every(isListed) ? channels : undefined;
  } catch (error) {
    if (error instanceof RelayError && error.isNotFound) return undefined;
    throw error;
  }
}

const isListed = (entry: Partial<Listed> | null): boolean => typeof entry?.id === 'string';

async function hasChannel(relay: Relay, channel: string): Promise<boolean> {
  try {
    await callRelay(relay, 'GET', `/v1/channels/${channel}/claim`);
    return true;
  } catch (error) {
    if (error instanceof RelayError && error.isNotFound) return false;
    throw error;
  }
}

async function askOneByOne(relay: Relay, phones: readonly Phone[]): Promise<Listed[]> {
  await callRelay(relay, 'GET', '/v1/me');
  const found = phones.map(async ({ channel }) =>
    (await hasChannel(relay, channel)) ? [{ id: channel, claimed: true }] : [],
  );
  return (await Promise.all(found)).flat();
}

/** Forgets the phones that the relay no longer has, and notes a refused token. */
export async function reconcile(
  home: string,
  { relay, phones }: Account,
): Promise<Pick<Standing, 'connection' | 'pushes'>> {
  try {
    const listed = (await listChannels(relay)) ?? (await askOneByOne(relay, phones));
    const pushes = new Map(listed.map(({ id, push }) => [id, push]));
    dropUnknownPhones(home, [...pushes.keys()], phones);
    return { connection: { state: 'connected' }, pushes };
  } catch (error) {
    if (!(error instanceof RelayError)) throw error;
    if (!error.isTokenRefused) {
      return { connection: { state: 'unreachable', cause: causeOf(error) }, pushes: new Map() };
    }
    noteSignedOut(home);
    return { connection: { state: 'refused' }, pushes: new Map() };
  }
}

/** What this computer last knew, with no call to the relay. */
export const knownStanding = (home: string): Standing => ({
  account: accountOf(home),
  connection: { state: 'unchecked' },
  pushes: new Map(),
  pending: pendingRemovals(home),
});

/** It also finishes what removals it can. */
export async function checkStanding(home: string): Promise<Standing> {
  const account = accountOf(home);
  const [found] = await Promise.all([account && reconcile(home, account), finishRemovals(home)]);
  return { ...knownStanding(home), ...found };
}
