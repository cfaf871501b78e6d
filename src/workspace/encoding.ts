// Bytes to text and back. A file is UTF-8 unless its byte order mark says otherwise.
import { isUtf8 } from 'node:buffer';
import { type Steps, finish } from '../core/base/steps.ts';
import type { SourceFile } from '../core/model/source.ts';

export type Content = Pick<SourceFile, 'text' | 'trouble'>;

const BYTES_IN_A_STEP = 1 << 19;
const MARK = '\uFEFF';
const ENCODERS = {
  'utf-8': (text: string) => Buffer.from(text),
  'utf-16le': (text: string) => Buffer.from(text, 'utf16le'),
  'utf-16be': (text: string) => Buffer.from(text, 'utf16le').swap16(),
};
type Encoding = keyof typeof ENCODERS;

function markedEncoding(bytes: Buffer): Encoding | undefined {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return 'utf-8';
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return undefined;
}

export const decode = (bytes: Buffer): Content => finish(decoding(bytes));

/** A file with a stray byte keeps its text, since an agent may still obey the rules around it. */
export function* decoding(bytes: Buffer): Steps<Content> {
  const decoder = new TextDecoder(markedEncoding(bytes));
  let text = '';
  for (let at = 0; at < bytes.length; at += BYTES_IN_A_STEP) {
    const end = at + BYTES_IN_A_STEP;
    text += decoder.decode(bytes.subarray(at, end), { stream: end < bytes.length });
    yield;
  }
  return isUtf8(bytes) ? { text } : { text, trouble: whyNotUtf8(bytes, text) };
}

function whyNotUtf8(bytes: Buffer, text: string): Content['trouble'] {
  if (markedEncoding(bytes)?.startsWith('utf-16')) {
    const message = 'the file is saved as UTF-16, which agents do not read: save it as UTF-8';
    return { message, outcome: 'tolerated' };
  }

  const start = text.indexOf('\uFFFD');
  const message = 'a byte here is not valid UTF-8: save the file as UTF-8';
  return { message, outcome: 'tolerated', span: { start, end: start + 1 } };
}

/** A text with the byte order mark and the encoding of the `old` bytes. */
export function encodeLike(old: Buffer, text: string): Buffer {
  const encoding = markedEncoding(old);
  return encoding ? ENCODERS[encoding](MARK + text) : Buffer.from(text);
}
