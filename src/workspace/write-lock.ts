// Lets one of the user's Grantwatch processes write at a time. Each puts a claim in a folder, and
// has the lock if it then sees no other. A claim has a name of its own, so clearing that of a
// killed process can never take the lock from a live one.
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { UserError } from './errors.ts';
import { uninterrupted } from './interrupts.ts';
import { stateFolder, thisMachine } from './machine.ts';
import { isAlive } from './processes.ts';

/** The process of an older claim is suspended, or its id has gone to another program. */
const STALE_MS = 15_000;
const PATIENCE_MS = 60_000;
const MAX_PAUSE_MS = 30;
/** A process id, and a random part. */
const CLAIM = /^(\d+)\.\w+$/;

let isHeld = false;

/** `work` must be synchronous. It may take the lock again. */
export function withWriteLock<T>(work: () => T): T {
  if (isHeld) return work();

  const claim = acquire(lockFolder());
  return uninterrupted(() => {
    isHeld = true;
    try {
      return work();
    } finally {
      isHeld = false;
      rmSync(claim, { force: true });
    }
  });
}

function lockFolder(): string {
  try {
    return writableFolder(`${stateFolder(thisMachine())}/lock`);
  } catch {
    // In a container or a sandbox, the project may be writable and the home folder not.
    return writableFolder(`${tmpdir()}/grantwatch-lock-${process.getuid?.() ?? 'user'}`);
  }
}

function writableFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  accessSync(path, constants.W_OK);
  return path;
}

/** Returns the path of the claim. */
function acquire(folder: string): string {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const own = `${process.pid}.${Math.random().toString(36).slice(2)}`;
    writeFileSync(`${folder}/${own}`, '');
    if (!hasRival(folder, own)) return `${folder}/${own}`;

    rmSync(`${folder}/${own}`, { force: true });
    // A random pause parts two processes that claimed at the same moment.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * MAX_PAUSE_MS);
  }
  throw new UserError(`Other Grantwatch processes keep ${folder} busy, so nothing was written.`);
}

function hasRival(folder: string, own: string): boolean {
  for (const name of readdirSync(folder)) {
    const pid = CLAIM.exec(name)?.[1];
    if (pid === undefined || name === own) continue;
    if (isAlive(Number(pid)) && isFresh(`${folder}/${name}`)) return true;
    rmSync(`${folder}/${name}`, { force: true });
  }
  return false;
}

function isFresh(claim: string): boolean {
  const stats = statSync(claim, { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < STALE_MS;
}
