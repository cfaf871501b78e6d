import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../workspace/errors.ts';

const ABANDONED_MS = 5000;

const ageOf = (path: string): number =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);

function liveOwner(path: string): number | undefined {
  // A process id from before the last boot, or our own as in a restarted container, is not a
  // relay's.
  if (ageOf(path) > uptime() * 1000 + ABANDONED_MS) return undefined;
  const pid = Number(readFileSync(path, 'utf8'));
  if (!(pid > 0) || pid === process.pid) return undefined;
  try {
    process.kill(pid, 0);
    return pid;
  } catch (error) {
    return codeOf(error) === 'EPERM' ? pid : undefined;
  }
}

/** Takes the folder for this process, also from one that was killed. Returns how to give it up. */
export function lockFolder(folder: string): () => void {
  const path = join(folder, 'relay.pid');
  // Keeps two relays that start together from both taking over.
  const turn = `${path}.turn`;
  if (statSync(turn, { throwIfNoEntry: false }) && ageOf(turn) > ABANDONED_MS) {
    rmSync(turn, { recursive: true, force: true });
  }
  if (mkdirSync(turn, { recursive: true }) === undefined) {
    throw new Error(`another relay is starting on ${folder}`);
  }
  try {
    const owner = liveOwner(path);
    if (owner) {
      throw new Error(
        `another relay (process ${owner}) is using ${folder}. If that process is not a relay, delete ${path}`,
      );
    }
    writeFileSync(path, String(process.pid), { mode: 0o600 });
  } finally {
    rmSync(turn, { recursive: true });
  }
  return () => rmSync(path, { force: true });
}
