// Settings of V8 for a long run. Loading `node:v8` takes longer than they would save a short one.
import { setFlagsFromString } from 'node:v8';

/** Left to itself, V8 lets garbage pile up to several times the size of the audit. */
export function spareMemory(): void {
  setFlagsFromString('--optimize-for-size');
}

/** A run of a few seconds is over before V8's most thorough optimizing pays. */
export function optimizeLightly(): void {
  // Hundreds of functions wait to be compiled, and each would take in copies of those it calls.
  setFlagsFromString('--no-turbo-inlining');
  // An inlined `map` returns another kind of array, so all that reads one is compiled again.
  setFlagsFromString('--no-turbo-inline-array-builtins');
}
