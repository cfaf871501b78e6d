// What the commands that read the agents' histories share.
import { DEFAULT_DAYS, type PastQuery, type Unread } from '../app/usage.ts';
import { historyFormats } from '../core/agents/histories.ts';
import { count } from '../core/base/wording.ts';
import { DAY } from '../core/usage/tally.ts';
import { UserError } from '../workspace/errors.ts';
import type { Flag, Input } from './command.ts';
import { optimizeLightly } from './engine.ts';
import { reportProgress } from './progress.ts';

const MOST_UNREAD = 5;

export const SINCE: Record<string, Flag> = {
  since: {
    value: 'WHEN',
    help: `How far back to read: days such as 7d, a date such as 2026-01-31, or all (default: ${DEFAULT_DAYS}d)`,
  },
};

export const HISTORY_AGENT: Record<string, Flag> = {
  agent: {
    value: 'ID',
    choices: historyFormats.map(({ agent }) => agent),
    repeated: 'all',
    help: 'Only this agent (may be repeated)',
  },
};

/** Runs `read` with the window and agents that the flags name, showing progress on a terminal. */
export async function withHistories<T>(
  input: Input,
  read: (query: PastQuery) => Promise<T>,
): Promise<T> {
  const since = input.value('since');
  const from = since === undefined ? undefined : startOf(since);
  const agents = input.has('agent') ? input.values('agent') : undefined;
  // Thousands of calls may be judged next.
  optimizeLightly();

  try {
    return await read({ from, agents, onProgress });
  } finally {
    reportProgress();
  }
}

function onProgress(bytesRead: number, totalBytes: number): void {
  const percent = Math.floor((100 * bytesRead) / totalBytes);
  reportProgress(percent < 100 ? `Reading histories: ${percent}%` : undefined);
}

export function startOf(since: string): number {
  if (since === 'all') return 0;
  if (/^[1-9]\d*d$/.test(since)) return Math.max(0, Date.now() - Number.parseInt(since) * DAY);

  const time = timeOf(since);
  if (Number.isNaN(time)) {
    throw new UserError(
      `--since cannot be "${since}". It is days such as 7d, a date such as 2026-01-31, or all.`,
    );
  }
  if (time > Date.now()) throw new UserError(`--since ${since} is in the future.`);
  return Math.max(0, time);
}

/** A date alone starts at the user's midnight. NaN for what is no date, such as February 30. */
function timeOf(text: string): number {
  const date = text.slice(0, 'YYYY-MM-DD'.length);
  const midnight = Date.parse(`${date}T00:00`);
  if (Number.isNaN(midnight) || dayOf(midnight) !== date) return NaN;
  return text === date ? midnight : Date.parse(text);
}

/** As `2026-01-31`, in the user's time zone. */
export function dayOf(time: number): string {
  const offset = new Date(time).getTimezoneOffset() * 60_000;
  return new Date(time - offset).toISOString().slice(0, 'YYYY-MM-DD'.length);
}

export const windowInWords = ({ from, to }: { from: number; to: number }): string =>
  from === 0 ? `up to ${dayOf(to)}` : `from ${dayOf(from)} to ${dayOf(to)}`;

export const windowJson = ({ from, to }: { from: number; to: number }): object => ({
  from: new Date(from).toISOString(),
  to: new Date(to).toISOString(),
});

export function unreadLines(unread: readonly Unread[]): string[] {
  const lines = unread.slice(0, MOST_UNREAD).map(({ path, line, message }) => {
    const where = line === undefined ? path : `${path}:${line}`;
    return `Skipped: ${where} ${message}.`;
  });
  const more = unread.length - lines.length;
  return more > 0 ? [...lines, `Skipped: parts of ${count(more, 'more file')}.`] : lines;
}
