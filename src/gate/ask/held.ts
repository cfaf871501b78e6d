// A note for each call that waits for a person, written before anybody is asked. If the hook is
// killed, another process finds it, and gives the call its line in the log and its receipts.
import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import type { Ending, Receipt } from '../../approval/notices.ts';
import { stateFolder } from '../../workspace/machine.ts';
import { isAlive } from '../../workspace/processes.ts';
import { withWriteLock } from '../../workspace/write-lock.ts';
import { type CallInLog, type LogEntry, type Verdict, entryOn, masked, record } from '../log.ts';
import { readState, writeState } from '../state-file.ts';

/** What the phones on `channels` were sent. */
export interface SentRequest extends Omit<Receipt, 'kind' | 'ending' | 'endedAt'> {
  channels: string[];
}

export interface HeldCall {
  id: string;
  pid: number;
  heldAt: string;
  expiresAt: number;
  call: CallInLog;
  /** Each replaces the one before. */
  requests: SentRequest[];
  /** Once it is in the log. The note then stays for as long as a receipt is owed. */
  end?: Pick<Receipt, 'ending' | 'endedAt'>;
}

/** A process this far past its time is suspended, or its id has gone to another program. */
const OVERDUE_MS = 60_000;

export const heldFolder = (home: string): string => `${stateFolder({ home })}/held`;
const pathOf = (home: string, id: string): string => `${heldFolder(home)}/${id}.json`;

function save(home: string, held: HeldCall): void {
  try {
    writeState(pathOf(home, held.id), held);
  } catch {
    // A note that cannot be written changes no decision.
  }
}

const isWhole = ({ call, heldAt, expiresAt, requests, end }: HeldCall): boolean =>
  typeof call.agent === 'string' &&
  typeof heldAt === 'string' &&
  typeof expiresAt === 'number' &&
  requests.every(({ channels }) => Array.isArray(channels)) &&
  (end === undefined || typeof end.ending.how === 'string');

/** Undefined once the note is gone. */
function readOrDamaged(home: string, id: string): HeldCall | 'damaged' | undefined {
  const checked = (held: HeldCall): HeldCall | undefined =>
    held.id === id && isWhole(held) ? held : undefined;
  try {
    return readState(pathOf(home, id), checked, '');
  } catch {
    return 'damaged';
  }
}

/** A damaged note must not stand in the way of other calls, so it counts as none. */
function read(home: string, id: string): HeldCall | undefined {
  const held = readOrDamaged(home, id);
  return held === 'damaged' ? undefined : held;
}

function notedIds(home: string): string[] {
  try {
    const names = readdirSync(heldFolder(home)).filter((name) => name.endsWith('.json'));
    return names.map((name) => name.slice(0, -'.json'.length));
  } catch {
    // No call has waited yet.
    return [];
  }
}

export const heldCalls = (home: string): HeldCall[] =>
  notedIds(home).flatMap((id) => read(home, id) ?? []);

/** Their paths. The log may lack the call of each. */
export const damagedNotes = (home: string): string[] =>
  notedIds(home)
    .filter((id) => readOrDamaged(home, id) === 'damaged')
    .map((id) => pathOf(home, id));

export function noteHeld(home: string, call: CallInLog, expiresAt: number): HeldCall {
  const held = {
    id: randomUUID(),
    pid: process.pid,
    heldAt: new Date().toISOString(),
    expiresAt,
    call: masked(call),
    requests: [],
  };
  save(home, held);
  return held;
}

export function noteRequest(home: string, held: HeldCall, request: SentRequest): void {
  held.requests.push(request);
  save(home, held);
}

export function forget(home: string, { id }: HeldCall): void {
  try {
    rmSync(pathOf(home, id), { force: true });
  } catch {
    // Its line is in the log, so whoever finds it again adds no other.
  }
}

function endingOf({ outcome, by, phone }: Verdict): Ending {
  if (outcome === 'cancelled') return { how: 'cancelled' };
  if (outcome === 'asked') return { how: 'prompted' };
  if (by === 'timeout') return { how: 'timeout' };

  const how = outcome === 'allowed' ? 'allowed' : 'denied';
  if (by === 'editor') return { how, by };
  return by === 'phone' && phone ? { how, by, signerKeyId: phone } : { how: 'failed' };
}

/**
 * Logs the verdict, unless the call has its line already, and returns the one that counts. The
 * receipts are made from that line, so the two cannot disagree.
 */
export function endCall(home: string, held: HeldCall, verdict: Verdict): LogEntry {
  return withWriteLock(() => {
    const entry = entryOn(home, held.id) ?? record(home, { ...held.call, ...verdict, id: held.id });
    held.end = { ending: endingOf(entry), endedAt: entry.time };
    if (held.requests.length > 0) save(home, held);
    else forget(home, held);
    return entry;
  });
}

/** Ends the calls whose hook is gone. `ended` is a process that is known to be. */
export function endAbandonedCalls(home: string, ended?: number): void {
  const isAbandoned = ({ end, pid, expiresAt }: HeldCall): boolean =>
    !end && (pid === ended || !isAlive(pid) || Date.now() > expiresAt + OVERDUE_MS);

  for (const { id } of heldCalls(home).filter(isAbandoned)) {
    withWriteLock(() => {
      // Its hook, or another process, may have ended it since.
      const held = read(home, id);
      if (!held || held.end) return;
      const cause = `The hook was killed. It had waited since ${held.heldAt.slice(0, 19).replace('T', ' ')}Z.`;
      endCall(home, held, { outcome: 'cancelled', by: 'gate', cause });
    });
  }
}
