// Settings of V8 for a long run. Loading `node:v8` takes longer than they would save a short one.
import { setFlagsFromString } from 'node:v8';

/** Left to itself, V8 lets garbage pile up to several times the size of the audit. */
export function spareMemory(): void {
  setFlagsFromString('--optimize-for-size');
}

/**
 * Once optimized, `map` and its like return another kind of array, and V8 has to compile again all
 * the code that reads one. A run of a few seconds is over before that pays.
 */
export function spareRecompiling(): void {
  setFlagsFromString('--no-turbo-inline-array-builtins');
}
