import { setImmediate as breathe } from 'node:timers/promises';

const SLICE_MS = 15;

/** Runs to the end, and lets the editor go on between slices. */
export async function inSlices<T>(steps: Generator<undefined, T>): Promise<T> {
  for (let since = performance.now(), step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (performance.now() - since < SLICE_MS) continue;
    await breathe();
    since = performance.now();
  }
}
