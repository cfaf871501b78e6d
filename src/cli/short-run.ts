import { setFlagsFromString } from 'node:v8';

/** None may change how regexes are compiled: V8 then crashes on one that has already run. */
const FLAGS = [
  // The optimiser starts later, since most runs end before its work pays off.
  '--interrupt-budget=1000000',
  // The garbage collector waits for no other thread.
  '--no-parallel-scavenge',
];

/** Call it late: a module of Node's that is loaded afterwards has no code cache. */
export function tuneForShortRun(): void {
  // Later versions have other flags, and print an error for one that they do not know.
  if (!process.version.startsWith('v20.')) return;
  // A code cache is good only for the flags that it was written under.
  if (process.env.GRANTWATCH_WRITE_CACHE) return;
  setFlagsFromString(FLAGS.join(' '));
}
