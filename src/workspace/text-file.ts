import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync } from 'node:fs';
import { type Steps, finish } from '../core/base/steps.ts';
import { type Content, decoding } from './encoding.ts';
import { causeOf, codeOf, isMissing } from './errors.ts';

export type { Content };

/** `~/.claude.json` reaches a few megabytes. A permission file is rarely over 20 KB. */
export const MAX_BYTES = 8 << 20;
export const TOO_LARGE: Content = {
  text: '',
  trouble: { message: `the file is larger than ${MAX_BYTES >> 20} MB`, pastLimit: true },
};
export const DANGLING: Content = {
  text: '',
  trouble: { message: 'this is a link to a file that does not exist', outcome: 'dropped' },
};

export const unreadable = (message: string): Content => ({ text: '', trouble: { message } });

/** Undefined if there is no such file. Never blocks, not even on a named pipe. */
export const readText = (path: string): Content | undefined => finish(readingText(path));

export function* readingText(path: string): Steps<Content | undefined> {
  const read = readBytes(path);
  return Buffer.isBuffer(read) ? yield* decoding(read) : read;
}

/** Or why there are none. */
function readBytes(path: string): Buffer | Content | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    return readOpened(descriptor);
  } catch (error) {
    if (!isMissing(error)) return unreadable(`the file cannot be read: ${causeOf(error)}`);
    return codeOf(error) === 'ENOENT' && isLink(path) ? DANGLING : undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A link to a file that is yet to be made counts as no file, since a write makes it. */
export function readToChange(path: string): Content | undefined {
  const content = readText(path);
  return content === DANGLING ? undefined : content;
}

function readOpened(descriptor: number): Buffer | Content {
  const stats = fstatSync(descriptor);
  if (stats.isDirectory()) return unreadable('this is a folder, not a file');
  if (!stats.isFile()) return unreadable('this is a pipe or device, not a file');
  if (stats.size > MAX_BYTES) return TOO_LARGE;
  return readFileSync(descriptor);
}

const isLink = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
