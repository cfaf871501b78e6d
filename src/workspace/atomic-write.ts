import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { UserError, causeOf } from './errors.ts';
import { realPath } from './machine.ts';

/**
 * Replaces a file in one step, so that a crash or a full disk leaves the old one whole. A link
 * stays a link, and the mode and owner stay.
 */
export function writeAtomically(path: string, content: string | Buffer, modeIfNew = 0o644): void {
  const target = realPath(path);
  const temporary = `${target}.${process.pid}.${Date.now().toString(36)}.tmp`;
  try {
    const old = statSync(target, { throwIfNoEntry: false });
    const isPrivate = (modeIfNew & 0o077) === 0;
    mkdirSync(dirname(target), { recursive: true, mode: isPrivate ? 0o700 : undefined });

    createAndFlush(temporary, content, old ? 0o600 : modeIfNew);
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    if (old) chmodSync(temporary, old.mode & 0o7777);
    renameSync(temporary, target);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw new UserError(`${path} was not written: ${causeOf(error)}.`);
  }
}

function createAndFlush(path: string, content: string | Buffer, mode: number): void {
  const descriptor = openSync(path, 'wx', mode);
  try {
    writeFileSync(descriptor, content);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** For the user's state, which nobody else may read. */
export const writePrivateJson = (path: string, value: object): void =>
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`, 0o600);
