// Notices that the agent no longer waits for this hook's answer.
import { fstatSync, writeSync } from 'node:fs';
import { codeOf } from '../../workspace/errors.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const POLL_MS = 250;

export interface CancelWatch {
  /** Settles with the cause, as a sentence. */
  cancelled: Promise<string>;
  /** Looks at once. */
  causeNow(): string | undefined;
  stop(): void;
}

/**
 * Only a write tells. A socket refuses even an empty one. A pipe needs a byte, which goes to
 * standard error, where it cannot spoil the answer.
 */
function isOutputClosed(): boolean {
  try {
    writeSync(1, '');
    if (fstatSync(1).isFIFO() && fstatSync(2).isFIFO()) writeSync(2, ' ');
    return false;
  } catch (error) {
    return codeOf(error) === 'EPIPE';
  }
}

export function watchForCancel(): CancelWatch {
  const parent = process.ppid;
  let settle: (cause: string) => void;
  const cancelled = new Promise<string>((resolve) => (settle = resolve));

  function causeNow(): string | undefined {
    if (process.ppid !== parent) return 'The process that started the hook has ended.';
    return isOutputClosed() ? 'The agent stopped listening to the hook.' : undefined;
  }

  const onSignal = (signal: string): void => settle(`The hook was ended by ${signal}.`);
  for (const signal of SIGNALS) process.on(signal, onSignal);
  const timer = setInterval(() => {
    const cause = causeNow();
    if (cause) settle(cause);
  }, POLL_MS);

  function stop(): void {
    clearInterval(timer);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }

  return { cancelled, causeNow, stop };
}
