const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let sections = 0;

/** Runs synchronous work to its end. A Ctrl-C that comes meanwhile takes effect after it. */
export function uninterrupted<T>(work: () => T): T {
  // Node calls a listener only from its event loop, so having one holds the signal back.
  if (sections === 0) for (const signal of SIGNALS) process.on(signal, passOn);
  sections++;
  try {
    return work();
  } finally {
    // The loop looks for signals once between two immediates.
    setImmediate(() => setImmediate(endSection));
  }
}

function endSection(): void {
  sections--;
  if (sections === 0) for (const signal of SIGNALS) process.off(signal, passOn);
}

function passOn(signal: NodeJS.Signals): void {
  const isHandledElsewhere = process.listenerCount(signal) > 1;
  if (isHandledElsewhere) return;
  process.off(signal, passOn);
  process.kill(process.pid, signal);
}
