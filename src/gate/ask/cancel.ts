// Notices that the agent no longer waits for this hook's answer.
import { closeSync, fstatSync, openSync, readSync, statSync, writeSync } from 'node:fs';
import type { Fields } from '../../core/calls/call.ts';
import type { Transcript } from '../../core/calls/dialect.ts';
import { parseJson } from '../../core/calls/json.ts';
import { codeOf } from '../../workspace/errors.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const POLL_MS = 250;
/** An agent adds little to its transcript between a cancel and the end of the hook. */
const TAIL_BYTES = 1 << 16;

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

function tailOf(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) return '';

  const tail = Buffer.alloc(Math.min(stats.size, TAIL_BYTES));
  const file = openSync(path, 'r');
  try {
    readSync(file, tail, { position: stats.size - tail.length });
    return tail.toString();
  } finally {
    closeSync(file);
  }
}

function showsCancel(transcript: Transcript): boolean {
  try {
    const records = tailOf(transcript.path).split('\n').map(parseJson);
    return records.some((record) => record && transcript.isCancel(record as Fields));
  } catch {
    // The agent keeps none.
    return false;
  }
}

export function watchForCancel(transcript?: Transcript): CancelWatch {
  const parent = process.ppid;
  let settle: (cause: string) => void;
  const cancelled = new Promise<string>((resolve) => (settle = resolve));

  function causeNow(): string | undefined {
    if (process.ppid !== parent) return 'The process that started the hook has ended.';
    if (transcript && showsCancel(transcript)) return 'The turn was cancelled in the agent.';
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
