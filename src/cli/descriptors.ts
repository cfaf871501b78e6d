// Standard input and output without streams, which take longer to load than most commands take to
// run.
import { readSync, writeSync } from 'node:fs';
import { codeOf } from '../workspace/errors.ts';

/** A pipe that is not ready throws in place of waiting. */
function patiently(work: () => number, patienceMs = Infinity): number {
  for (
    const deadline = Date.now() + patienceMs;
    ;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
  ) {
    try {
      return work();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN' || Date.now() > deadline) throw error;
    }
  }
}

/** Returns 0 at the end of the input, which Windows reports as an error. */
export function readSome(into: Buffer, patienceMs: number): number {
  try {
    return patiently(() => readSync(0, into), patienceMs);
  } catch (error) {
    if (codeOf(error) === 'EOF') return 0;
    throw error;
  }
}

export function writeWhole(descriptor: 1 | 2, text: string, patienceMs?: number): void {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length;) {
    at += patiently(() => writeSync(descriptor, bytes, at), patienceMs);
  }
}
