// Takes approvals out of state.vscdb. A running VS Code caches that database and writes its copy
// back, and deletes a file that it finds locked. So an approval is only noted as pending while the
// editor runs, and a small process removes it once the editor has quit.
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { shortHash } from '../core/base/hash.ts';
import type { Grant } from '../core/model/grant.ts';
import { type Machine, isDatabase } from '../core/model/source.ts';
import { privateJson, writeFiles } from './atomic-write.ts';
import { UserError, causeOf } from './errors.ts';
import { stateFolder } from './machine.ts';
import { isAlive } from './processes.ts';
import { openDatabase } from './sqlite.ts';
import { readText } from './text-file.ts';
import { checkWritable } from './write-fix.ts';
import { withWriteLock } from './write-lock.ts';

interface Revocation {
  version: 1;
  database: string;
  row: string;
  entry: string;
  /** The editor's main process, where the extension knew it. */
  editorPid?: number;
}

const POLL_MS = 200;
const MAX_FAILURES = 150;
/** The end of a path, from its last `/User/` on. */
const FROM_USER_FOLDER = /\/User\/(?!.*\/User\/).*$/;

const pendingFolder = (machine: Machine): string => `${stateFolder(machine)}/pending`;

function fileOf(machine: Machine, { database, row, entry }: Revocation): string {
  const name = shortHash(`${database}\n${row}\n${entry}`);
  return `${pendingFolder(machine)}/${name}.json`;
}

const revocationOf = ({ source, key, node }: Grant): Revocation => ({
  version: 1,
  database: source.path,
  row: key,
  entry: node.key ?? node.string ?? '',
});

export const isPending = (machine: Machine, grant: Grant): boolean =>
  isDatabase(grant.source) && existsSync(fileOf(machine, revocationOf(grant)));

const pidIn = (path: string): number => Number(readText(path)?.text);

/** VS Code keeps the id of its main process in `code.lock`, beside its `User` folder. */
const editorRuns = ({ database, editorPid }: Revocation): boolean =>
  isAlive(editorPid) || isAlive(pidIn(database.replace(FROM_USER_FOLDER, '/code.lock')));

/** Returns how many of the approvals have to wait until the editor quits. */
export function revokeApprovals(
  machine: Machine,
  grants: readonly Grant[],
  editorPid?: number,
): number {
  const { editorFolder } = machine;
  const revocations = grants.map((grant) => {
    const isOurEditors = editorFolder && grant.source.path.startsWith(editorFolder);
    return { ...revocationOf(grant), editorPid: isOurEditors ? editorPid : undefined };
  });
  for (const { database } of revocations) checkWritable(database);

  const waiting = revocations.filter(editorRuns);
  writeFiles(waiting.map((revocation) => privateJson(fileOf(machine, revocation), revocation)));
  for (const revocation of revocations) {
    if (!waiting.includes(revocation)) carryOut(machine, revocation);
  }
  return waiting.length;
}

function carryOut(machine: Machine, revocation: Revocation): void {
  // VS Code falls back on the backup, so the entry has to go from both.
  for (const path of [revocation.database, `${revocation.database}.backup`].filter(existsSync)) {
    try {
      withWriteLock(() => removeEntry(path, revocation));
    } catch (error) {
      // A damaged backup is of no use to VS Code either, where a locked one is.
      const isLocked = /locked|busy/i.test(causeOf(error));
      if (path === revocation.database || isLocked) {
        throw new UserError(`${path} was not changed: ${causeOf(error)}.`);
      }
    }
  }
  rmSync(fileOf(machine, revocation), { force: true });
}

/** One short transaction, which is rolled back if anything fails. */
function removeEntry(path: string, { row, entry }: Revocation): void {
  const database = openDatabase(path);
  try {
    database.exec('PRAGMA busy_timeout = 0; BEGIN IMMEDIATE');
    const stored = database
      .prepare('SELECT CAST(value AS TEXT) AS value FROM ItemTable WHERE key = ?')
      .get(row) as { value: string } | undefined;
    if (stored) {
      const kept = without(JSON.parse(stored.value) as object, entry);
      database
        .prepare('UPDATE ItemTable SET value = ? WHERE key = ?')
        .run(JSON.stringify(kept), row);
    }
    database.exec('COMMIT');
  } finally {
    database.close();
  }
}

/** A row is a list of ids, or a table by id. */
function without(approvals: object, entry: string): object {
  if (Array.isArray(approvals)) return (approvals as unknown[]).filter((id) => id !== entry);
  return Object.fromEntries(Object.entries(approvals).filter(([id]) => id !== entry));
}

export function pendingRevocations(machine: Machine): Revocation[] {
  const folder = pendingFolder(machine);
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readRevocation(`${folder}/${name}`) ?? []);
}

function readRevocation(path: string): Revocation | undefined {
  try {
    const stored = JSON.parse(readText(path)?.text ?? '') as Revocation;
    return stored.version === 1 ? stored : undefined;
  } catch {
    return undefined;
  }
}

/** Carries out each pending revocation once its editor has quit. One process waits at a time. */
export async function finishPending(machine: Machine): Promise<void> {
  const note = `${pendingFolder(machine)}/waiter.pid`;
  // One that is noted just as this process gives up its place has no other waiter.
  while (pendingRevocations(machine).length > 0 && becomeWaiter(note)) {
    try {
      await pollUntilDone(machine);
    } finally {
      rmSync(note, { force: true });
    }
  }
}

function becomeWaiter(note: string): boolean {
  return withWriteLock(() => {
    if (isAlive(pidIn(note))) return false;
    writeFiles([{ path: note, content: String(process.pid), modeIfNew: 0o600 }]);
    return true;
  });
}

async function pollUntilDone(machine: Machine): Promise<void> {
  let failures = 0;
  let pending = pendingRevocations(machine);
  while (pending.length > 0) {
    const failure = carryOutDue(machine, pending);
    if (failure) failures++;
    if (failure && failures > MAX_FAILURES) throw failure;

    await sleep(POLL_MS);
    pending = pendingRevocations(machine);
  }
}

/**
 * Returns the last failure. A database can stay locked for a moment after its editor has gone,
 * which must not hold up the others.
 */
function carryOutDue(machine: Machine, pending: readonly Revocation[]): Error | undefined {
  let failure: Error | undefined;
  for (const revocation of pending.filter((each) => !editorRuns(each))) {
    try {
      carryOut(machine, revocation);
    } catch (error) {
      failure = error as Error;
    }
  }
  return failure;
}

/** `program` is the command line's bundle. In the editor, its own runtime stands in for Node. */
export function startWaiter(program: string): void {
  spawn(process.execPath, [program, 'revoke', '--pending'], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  }).unref();
}
