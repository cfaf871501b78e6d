// Streams a file of any size. Node's readline would also split at characters that JSON may hold.
import { open } from 'node:fs/promises';

const CHUNK_BYTES = 1 << 20;
const MAX_LINE_BYTES = 32 << 20;
const NEWLINE = 0x0a;

export interface Batch {
  /** Undefined stands for a line that is too long to hold. Read them before the next batch. */
  lines: Iterable<string | undefined>;
  bytes: number;
}

/** The start of a line that goes on in the next chunk. */
class OpenLine {
  private pieces: Buffer[] = [];
  private bytes = 0;

  add(piece: Buffer): void {
    this.bytes += piece.length;
    if (this.bytes > MAX_LINE_BYTES) this.pieces = [];
    else this.pieces.push(Buffer.from(piece));
  }

  endWith(last: Buffer): string | undefined {
    if (this.bytes === 0) return last.toString();

    const isTooLong = this.bytes > MAX_LINE_BYTES;
    const whole = Buffer.concat([...this.pieces, last]);
    this.pieces = [];
    this.bytes = 0;
    return isTooLong ? undefined : whole.toString();
  }
}

function* linesIn(chunk: Buffer, openLine: OpenLine): Generator<string | undefined> {
  let from = 0;
  for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
    yield openLine.endWith(chunk.subarray(from, end));
    from = end + 1;
  }
  openLine.add(chunk.subarray(from));
}

/** With `asOneLine`, the whole text is the only line. */
export async function* batchesOf(path: string, asOneLine: boolean): AsyncGenerator<Batch> {
  const openLine = new OpenLine();
  for await (const chunk of chunksOf(path)) {
    if (asOneLine) openLine.add(chunk);
    yield { lines: asOneLine ? [] : linesIn(chunk, openLine), bytes: chunk.length };
  }
  yield { lines: [openLine.endWith(Buffer.alloc(0))], bytes: 0 };
}

/** Two buffers take turns: one is filled while the other is in use, and none becomes garbage. */
async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  const file = await open(path);
  let spare = Buffer.allocUnsafe(CHUNK_BYTES);
  let next = file.read(Buffer.allocUnsafe(CHUNK_BYTES));
  try {
    for (let read = await next; read.bytesRead > 0; read = await next) {
      next = file.read(spare);
      spare = read.buffer;
      yield read.buffer.subarray(0, read.bytesRead);
    }
  } finally {
    await Promise.allSettled([next]);
    await file.close();
  }
}
