import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import type { Source } from '../core/model/source.ts';
import { writeAtomically } from './atomic-write.ts';
import { decode, encodeLike } from './encoding.ts';
import { UserError, causeOf } from './errors.ts';

interface NewText {
  source: Pick<Source, 'path' | 'text' | 'scope'>;
  text: string;
}

export function checkWritable(path: string): void {
  if (!existsSync(path)) return;
  try {
    accessSync(path, constants.W_OK);
  } catch (error) {
    throw new UserError(`${path} is read-only (${causeOf(error)}), so nothing was written.`);
  }
  // The system would let root write it anyway.
  if ((statSync(path).mode & 0o222) === 0) {
    throw new UserError(`${path} is read-only, so nothing was written.`);
  }
}

/**
 * Checks that a fix can be written, and returns the function that writes it. So several files
 * change together or not at all.
 */
export function prepareWrite({ source, text }: NewText): () => void {
  const { path, text: old, scope } = source;
  checkWritable(path);

  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  if (decode(bytes).text !== old) {
    throw new UserError(
      `${path} has changed since it was read, so nothing was written. Try again.`,
    );
  }
  // Bytes that did not decode would be lost in writing the text back.
  if (!encodeLike(bytes, old).equals(bytes)) {
    throw new UserError(
      `${path} holds bytes that are not valid UTF-8, so nothing was written. Save it as UTF-8, then try again.`,
    );
  }

  const modeIfNew = scope === 'user' ? 0o600 : 0o644;
  return () => writeAtomically(path, encodeLike(bytes, text), modeIfNew);
}
