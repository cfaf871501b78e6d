// A process beside a hook that asks the phones. It outlives the hook only while a receipt is owed:
// for a phone's answer, after the hook was killed, or while the relay is down.
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { dirname } from '../../core/base/paths.ts';
import { toCorePath } from '../../workspace/machine.ts';
import { isAlive } from '../../workspace/processes.ts';
import { type HeldCall, endAbandonedCalls, heldCalls, heldFolder } from './held.ts';
import { OWED_MS, sendReceipts } from './phone/receipts.ts';

/** It hurries while the relay, once it is back, would still offer a call that has ended. */
const PAUSE_MS = { offered: 250, recent: 3000, old: 60_000 };
const RECENT_MS = 10 * 60_000;

const owed = (home: string): HeldCall[] => heldCalls(home).filter(({ end }) => end);

/** A shell does the waiting, so that a call which leaves nothing owed starts no second Node. */
const UNLESS_DISMISSED = ['/bin/sh', '-c', 'read -r _ || exec "$@"', 'sh'];

/** It sets out when its input is closed, unless a line came. A signal to our group misses it. */
function spawnCourier(home: string): Writable | undefined {
  const bundle = `${dirname(toCorePath(import.meta.url))}/courier.cjs`;
  const words = [process.execPath, bundle, home, String(process.pid)];
  const waiter = process.platform === 'win32' ? [] : UNLESS_DISMISSED;
  const [program = '', ...args] = [...waiter, ...words];
  const courier = spawn(program, args, {
    cwd: tmpdir(),
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  // Without it, the next held call or `gate log` does its work.
  courier.on('error', () => undefined).unref();
  return courier.stdin?.on('error', () => undefined);
}

/**
 * For a hook, whose end sends it out. Returns the function that dismisses it, unless a receipt is
 * owed.
 */
export function startCourier(home: string): () => void {
  const input = spawnCourier(home);
  return () => {
    if (owed(home).length === 0) input?.write('\n');
  };
}

/** For whatever shows the log: makes up for hooks and couriers that were killed. */
export function catchUp(home: string): void {
  endAbandonedCalls(home);
  if (owed(home).length > 0) spawnCourier(home)?.end();
}

function pauseFor(calls: readonly HeldCall[]): number {
  const sinceExpiry = Date.now() - Math.max(...calls.map(({ expiresAt }) => expiresAt));
  if (sinceExpiry < 0) return PAUSE_MS.offered;
  return sinceExpiry < RECENT_MS ? PAUSE_MS.recent : PAUSE_MS.old;
}

export async function runCourier(home: string, endedProcess: number): Promise<void> {
  endAbandonedCalls(home, endedProcess);
  if (owed(home).length === 0) return;

  // The latest courier takes over, so that an outage does not pile them up.
  const badge = `${heldFolder(home)}/courier`;
  writeFileSync(badge, String(process.pid));
  const lastTry = Date.now() + OWED_MS;
  do {
    const calls = owed(home);
    const sent = await Promise.all(calls.map((held) => sendReceipts(home, held)));
    // A note that cannot be deleted is no reason to stay.
    const isNew = ({ id }: HeldCall): boolean => !calls.some((held) => held.id === id);
    if (sent.every(Boolean) && !owed(home).some(isNew)) return;

    await sleep(pauseFor(calls));
  } while (!isRelieved(badge) && Date.now() < lastTry);
}

function isRelieved(badge: string): boolean {
  // Two that write at the same moment can leave it garbled, and then both go on.
  const holder = Number(readFileSync(badge, 'utf8'));
  return holder !== process.pid && isAlive(holder);
}
