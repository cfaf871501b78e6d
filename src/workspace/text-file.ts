import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync } from 'node:fs';
import type { SourceFile } from '../core/model/source.ts';
import { causeOf, codeOf, isMissing } from './errors.ts';

export type Content = Pick<SourceFile, 'text' | 'trouble'>;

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

export function decode(bytes: Buffer): Content {
  const mark = bytes.length >= 2 ? bytes.readUInt16BE(0) : 0;
  const order =
    mark === 0xfffe || (bytes[0] !== 0 && bytes[1] === 0)
      ? 'le'
      : mark === 0xfeff || (bytes[0] === 0 && bytes[1] !== 0 && bytes[2] === 0)
        ? 'be'
        : undefined;
  if (!order) return { text: bytes.toString('utf8').replace(/^\uFEFF/, '') };
  const even = Buffer.from(bytes.subarray(0, bytes.length & ~1));
  const text = (order === 'be' ? even.swap16() : even).toString('utf16le').replace(/^\uFEFF/, '');
  return {
    text,
    trouble: {
      message: 'the file is saved as UTF-16, which agents do not read: save it as UTF-8',
      outcome: 'tolerated',
    },
  };
}

/** Undefined if there is no such file. Never blocks, not even on a named pipe. */
export function readText(path: string): Content | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) {
      return {
        text: '',
        trouble: {
          message: `this is ${stats.isDirectory() ? 'a folder' : 'a pipe or device'}, not a file`,
        },
      };
    }
    return stats.size > MAX_BYTES ? TOO_LARGE : decode(readFileSync(descriptor));
  } catch (error) {
    if (!isMissing(error)) {
      return { text: '', trouble: { message: `the file cannot be read: ${causeOf(error)}` } };
    }
    return codeOf(error) === 'ENOENT' &&
      lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? DANGLING
      : undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
