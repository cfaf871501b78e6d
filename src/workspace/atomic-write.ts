// The one way in which files are replaced or deleted.
import {
  type Stats,
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { FileChanged, UserError, causeOf } from './errors.ts';
import { isAlive } from './processes.ts';
import { withWriteLock } from './write-lock.ts';
import { missingFolders, oncePerFile, removeEmptyFolders, targetOf } from './write-target.ts';

export interface FileChange {
  path: string;
  /** Null deletes the file. */
  content: string | Buffer | null;
  /** What the file must still hold. A missing file counts as empty. */
  expected?: Buffer;
  modeIfNew?: number;
  /** For a file of our own. Any other keeps the mode that it has. */
  mode?: number;
}

/** A change, and the file beside its target in which the new content waits. */
interface Draft extends FileChange {
  target: string;
  temporary: string;
  newFolders: string[];
}

const ATTEMPTS = 5;
/** The end of a temporary file's name, with the id of its process. */
const TEMPORARY = /\.grantwatch-(\d+)\.tmp$/;

/**
 * Replaces each file in one step, so that a crash or a full disk leaves the old one whole. All are
 * written aside before the first is replaced. A link stays a link, and the mode and owner stay.
 */
export function writeFiles(changes: readonly FileChange[]): void {
  if (changes.length === 0) return;
  withWriteLock(() => {
    const all = changes.map((change) => attempt(change, draftOf));
    const drafts = oncePerFile(all, (draft) => draft);
    try {
      for (const draft of drafts) attempt(draft, writeAside);
      for (const draft of drafts) attempt(draft, checkUnchanged);
      replaceAll(drafts);
    } catch (error) {
      discard(drafts);
      throw error;
    }
  });
}

/**
 * For work that reads files and writes them back. None of our processes writes in between, and if
 * another program does, the work starts again.
 */
export function readAndWrite<T>(work: () => T): T {
  return withWriteLock(() => {
    for (let tries = 1; ; tries++) {
      try {
        return work();
      } catch (error) {
        if (!(error instanceof FileChanged) || tries === ATTEMPTS) throw error;
      }
    }
  });
}

function attempt<C extends FileChange, T>(change: C, step: (change: C) => T): T {
  try {
    return step(change);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`${change.path} was not written: ${causeOf(error)}.`);
  }
}

function draftOf(change: FileChange): Draft {
  const target = targetOf(change.path);
  const temporary = `${target}.grantwatch-${process.pid}.tmp`;
  return { ...change, target, temporary, newFolders: missingFolders(target) };
}

function writeAside({ target, temporary, content, mode, modeIfNew = 0o644 }: Draft): void {
  const isPrivate = ((mode ?? modeIfNew) & 0o077) === 0;
  mkdirSync(dirname(target), { recursive: true, mode: isPrivate ? 0o700 : undefined });
  removeLeftovers(dirname(target));

  // For a deletion too, which shows in time whether the folder can be changed.
  const old = statSync(target, { throwIfNoEntry: false });
  const firstMode = old ? 0o600 : modeIfNew;
  writeFileSync(temporary, content ?? '', { flag: 'wx', mode: firstMode, flush: true });
  if (old) keepOwner(temporary, old);

  const finalMode = mode ?? old?.mode;
  if (finalMode !== undefined) chmodSync(temporary, finalMode & 0o7777);
}

/** Root can keep both owner and group. Others can keep a group that they are in. */
function keepOwner(temporary: string, { uid, gid }: Stats): void {
  const self = process.getuid?.();
  if (self === 0) {
    chownSync(temporary, uid, gid);
  } else if (self !== undefined && process.getgroups?.().includes(gid)) {
    chownSync(temporary, self, gid);
  }
}

/** A process that is killed outright cannot remove its temporary file. */
function removeLeftovers(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pid = TEMPORARY.exec(name)?.[1];
    if (pid !== undefined && !isAlive(Number(pid))) rmSync(`${folder}/${name}`, { force: true });
  }
}

export const bytesAt = (path: string): Buffer =>
  existsSync(path) ? readFileSync(path) : Buffer.alloc(0);

function checkUnchanged({ path, target, expected }: Draft): void {
  if (!expected) return;
  if (targetOf(path) !== target || !bytesAt(target).equals(expected)) throw new FileChanged(path);
}

function replaceAll(drafts: readonly Draft[]): void {
  const done: string[] = [];
  for (const draft of drafts) {
    try {
      attempt(draft, replace);
    } catch (error) {
      if (done.length === 0) throw error;
      const failure =
        error instanceof FileChanged
          ? `${draft.path} has changed since it was read, and was not written.`
          : causeOf(error);
      throw new UserError(`${failure} Only these were changed: ${done.join(', ')}.`);
    }
    done.push(draft.path);
  }
}

function replace(draft: Draft): void {
  const { target, temporary, content, mode } = draft;
  // Windows does not replace a read-only file.
  const mayBeReadOnly = process.platform === 'win32' && mode !== undefined;
  if (mayBeReadOnly && existsSync(target)) chmodSync(target, 0o600);

  checkUnchanged(draft);
  if (content === null) {
    rmSync(temporary);
    rmSync(target, { force: true });
  } else {
    renameSync(temporary, target);
  }
}

function discard(drafts: readonly Draft[]): void {
  for (const { temporary } of drafts) {
    if (existsSync(temporary)) rmSync(temporary);
  }
  removeEmptyFolders(drafts.flatMap(({ newFolders }) => newFolders));
}

/** For the user's state, which nobody else may read. */
export const privateJson = (path: string, value: object): FileChange => ({
  path,
  content: `${JSON.stringify(value, null, 2)}\n`,
  modeIfNew: 0o600,
});

export const writePrivateJson = (path: string, value: object): void =>
  writeFiles([privateJson(path, value)]);
