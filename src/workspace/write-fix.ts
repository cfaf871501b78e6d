import { accessSync, constants, existsSync, statSync } from 'node:fs';
import type { Source } from '../core/model/source.ts';
import { type FileChange, bytesAt, writeFiles } from './atomic-write.ts';
import { decode, encodeLike } from './encoding.ts';
import { FileChanged, UserError, causeOf } from './errors.ts';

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

/** Checks that a fix can be written, and returns the function that writes it. */
export const prepareWrite = (fix: NewText): (() => void) => prepareWrites([fix]);

/** The same for several files, which change together. */
export function prepareWrites(fixes: readonly NewText[]): () => void {
  for (const { source } of fixes) checkWritable(source.path);
  const changes = fixes.map(changeFor);
  return () => writeFiles(changes);
}

/** The new text in the file's own encoding, to be written only over the text that was read. */
export function changeFor({ source, text }: NewText): FileChange {
  const { path, text: old, scope } = source;
  const bytes = bytesAt(path);
  if (decode(bytes).text !== old) throw new FileChanged(path);
  // Bytes that did not decode would be lost in writing the text back.
  if (!encodeLike(bytes, old).equals(bytes)) {
    throw new UserError(
      `${path} holds bytes that are not valid UTF-8, so nothing was written. Save it as UTF-8, then try again.`,
    );
  }

  const modeIfNew = scope === 'user' ? 0o600 : 0o644;
  return { path, content: encodeLike(bytes, text), expected: bytes, modeIfNew };
}
