// How much a grant was used, in words.
import { midnightOf } from '../app/activity.ts';
import type { UsageGrant } from '../app/usage.ts';
import { count } from '../core/base/wording.ts';
import { DAY } from '../core/usage/tally.ts';

const WEEK_DAYS = 7;

/** As `Dec 3`. */
export const dateInWords = (time: number): string =>
  new Date(time).toLocaleDateString('en', { month: 'short', day: 'numeric' });

/** `today`, `yesterday`, `on Tuesday` or `on Dec 3`. */
export function dayInWords(time: number, now = Date.now()): string {
  const daysAgo = Math.round((midnightOf(now) - midnightOf(time)) / DAY);
  if (daysAgo <= 0) return 'today';
  if (daysAgo === 1) return 'yesterday';
  if (daysAgo >= WEEK_DAYS) return `on ${dateInWords(time)}`;
  return `on ${new Date(time).toLocaleDateString('en', { weekday: 'long' })}`;
}

/** `once, today`, `3 times, last time today` or `14 times, last on Tuesday`. */
export function timesInWords(times: number, last: number, now = Date.now()): string {
  const day = dayInWords(last, now);
  if (times === 1) return `once, ${day}`;
  const isRecent = midnightOf(last) >= midnightOf(midnightOf(now) - 1);
  return isRecent ? `${times} times, last time ${day}` : `${times} times, last ${day}`;
}

/** Undefined where the histories cannot tell. */
export function useInWords(use: UsageGrant | undefined, now = Date.now()): string | undefined {
  if (use?.uses && use.lastUsed) return `used ${timesInWords(use.uses, use.lastUsed, now)}`;
  if (use?.unused && use.basis) return `unused in ${count(use.basis.days, 'day')}`;
  return undefined;
}

/** With the history that it rests on, for a hover. */
export function useInFull(use: UsageGrant | undefined): string | undefined {
  const words = useInWords(use);
  if (!words || !use?.basis) return undefined;
  const history = `${count(use.basis.calls, 'call')} of ${use.source.agent.name}`;
  return `History: ${words} (going by ${history})`;
}
