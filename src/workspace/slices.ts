import { setImmediate as breathe } from 'node:timers/promises';
import type { Steps } from '../core/base/steps.ts';

const SLICE_MS = 4;

/** Runs to the end, and lets an editor go on between slices. */
export async function inSlices<T>(steps: Steps<T>): Promise<T> {
  for (;;) {
    // Also before the first, or the slices of several short jobs would add up to one long one.
    await breathe();
    for (const end = performance.now() + SLICE_MS; performance.now() < end;) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }
}
