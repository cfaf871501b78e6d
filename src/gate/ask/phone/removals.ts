// The channels that the relay has yet to close. They have a file of their own, since they outlast
// a sign-out.
import { PAIRING_SECONDS } from '../../../approval/routes.ts';
import { writeFiles } from '../../../workspace/atomic-write.ts';
import { stateFolder } from '../../../workspace/machine.ts';
import { isAlive } from '../../../workspace/processes.ts';
import { withWriteLock } from '../../../workspace/write-lock.ts';
import { readState, writeState } from '../../state-file.ts';
import { type Phone, type Relay, accountOf, removePhones, signedIn } from './account.ts';
import { RelayError, callRelay } from './client.ts';

interface Removal {
  relay: Relay;
  channel: string;
  since: string;
  /** Absent for a code that paired nothing. */
  phone?: Pick<Phone, 'name' | 'keyId'>;
  /** The process that shows the code. Should it be killed, another closes the channel. */
  shownBy?: number;
}

/** A phone that is unpaired here, and does not know it yet. */
export interface PendingRemoval extends Pick<Phone, 'name' | 'keyId'> {
  relay: string;
}

const DAY_MS = 24 * 60 * 60 * 1000;
/** How long a removal is tried, and so how long a token is kept after a sign-out. */
const PATIENCE_MS = { unreachable: 30 * DAY_MS, refused: DAY_MS };
/** A code's life, and time for the last wait for it to end. */
const SHOWING_MS = 2 * PAIRING_SECONDS * 1000;

const pathOf = (home: string): string => `${stateFolder({ home })}/phone-removals.json`;

const isWhole = ({ relay, channel }: Removal): boolean =>
  URL.canParse(relay.url) && typeof channel === 'string';

const removalsOf = (home: string): Removal[] =>
  readState<{ removals: Removal[] }>(
    pathOf(home),
    (stored) => (stored.removals.every(isWhole) ? stored : undefined),
    'Delete it, and remove this computer on each phone that you have unpaired.',
  )?.removals ?? [];

function rewrite(home: string, change: (removals: Removal[]) => Removal[]): void {
  withWriteLock(() => {
    const before = removalsOf(home);
    const removals = change(before);
    if (removals.length > 0) writeState(pathOf(home), { removals });
    else if (before.length > 0) writeFiles([{ path: pathOf(home), content: null }]);
  });
}

function note(home: string, removal: Omit<Removal, 'since'>): void {
  rewrite(home, (removals) => [
    ...removals.filter(({ channel }) => channel !== removal.channel),
    { ...removal, since: new Date().toISOString() },
  ]);
}

export const cancelRemoval = (home: string, channel: string): void =>
  rewrite(home, (removals) => removals.filter((removal) => removal.channel !== channel));

export const noteCodeShown = (home: string, relay: Relay, channel: string): void =>
  note(home, { relay, channel, shownBy: process.pid });

export const noteCodeEnded = (home: string, relay: Relay, channel: string): void =>
  note(home, { relay, channel });

/** Forgets their keys, so that it holds at once. `finishRemovals` tells the relay. */
export function startRemovals(home: string, gone: readonly Phone[]): void {
  withWriteLock(() => {
    const { relay } = signedIn(home);
    for (const { channel, name, keyId } of gone) {
      note(home, { relay, channel, phone: { name, keyId } });
    }
    removePhones(home, gone);
  });
}

const ageOf = ({ since }: Removal): number => Date.now() - Date.parse(since);

const isStillShown = (removal: Removal): boolean =>
  removal.shownBy !== undefined && isAlive(removal.shownBy) && ageOf(removal) < SHOWING_MS;

function dueRemovals(home: string): Removal[] {
  const ended = removalsOf(home).filter((removal) => !isStillShown(removal));
  if (ended.length === 0) return [];

  // A process that was killed between its two writes has left a channel in both files.
  const paired = accountOf(home)?.phones.map(({ channel }) => channel) ?? [];
  return ended.filter(({ channel }) => !paired.includes(channel));
}

export const pendingRemovals = (home: string): PendingRemoval[] =>
  dueRemovals(home).flatMap(({ phone, relay }) => (phone ? { ...phone, relay: relay.url } : []));

/** Returns whether there is no more to do about it. */
async function close(removal: Removal, signal?: AbortSignal): Promise<boolean> {
  try {
    await callRelay(removal.relay, 'DELETE', `/v1/channels/${removal.channel}`, { signal });
    return true;
  } catch (error) {
    const isRefused = error instanceof RelayError && error.isTokenRefused;
    return ageOf(removal) > PATIENCE_MS[isRefused ? 'refused' : 'unreachable'];
  }
}

/** Tries each once. It touches no network if none is due, and never fails. */
export async function finishRemovals(home: string, signal?: AbortSignal): Promise<void> {
  try {
    const closing = dueRemovals(home).map(async (removal) => {
      if (await close(removal, signal)) cancelRemoval(home, removal.channel);
    });
    await Promise.all(closing);
  } catch {
    // A damaged file must not decide a held call. `pendingRemovals` reports it.
  }
}
