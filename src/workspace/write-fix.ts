import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import type { Source } from '../core/model/source.ts';
import { writeAtomically } from './atomic-write.ts';
import { UserError, causeOf } from './errors.ts';
import { decode } from './text-file.ts';

const MARK = '\uFEFF';

/** The ways in which a text may have been saved. The one that gives the old bytes is used for the new text. */
const ENCODINGS = ['', MARK].flatMap((mark) => [
  (text: string): Buffer => Buffer.from(mark + text),
  (text: string): Buffer => Buffer.from(mark + text, 'utf16le'),
  (text: string): Buffer => Buffer.from(mark + text, 'utf16le').swap16(),
]);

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

/** Checks that a fix can be written, and returns the function that writes it. So several files change together or not at all. */
export function prepareWrite({
  source: { path, text: old, scope },
  text,
}: {
  source: Pick<Source, 'path' | 'text' | 'scope'>;
  text: string;
}): () => void {
  checkWritable(path);
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  if (decode(bytes).text !== old) {
    throw new UserError(
      `${path} has changed since it was read, so nothing was written. Try again.`,
    );
  }
  const encode = ENCODINGS.find((each) => each(old).equals(bytes));
  if (!encode) {
    throw new UserError(
      `${path} holds bytes that are not valid UTF-8, so nothing was written. Save it as UTF-8, then try again.`,
    );
  }
  return () => writeAtomically(path, encode(text), scope === 'user' ? 0o600 : 0o644);
}
