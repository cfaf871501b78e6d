// How much a grant was used, in words.
import { midnightOf } from '../app/activity.ts';
import type { UsageGrant } from '../app/usage.ts';
import { wordList } from '../core/base/collections.ts';
import { count } from '../core/base/wording.ts';
import { DAY } from '../core/usage/tally.ts';

const WEEK_DAYS = 7;

// `Intl` would hold the editor up while it loads its data.
const MONTHS = wordList('Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec');
const WEEKDAYS = wordList('Sunday Monday Tuesday Wednesday Thursday Friday Saturday');

/** As `Dec 3`. */
export function dateInWords(time: number): string {
  const date = new Date(time);
  return `${MONTHS[date.getMonth()]} ${date.getDate()}`;
}

/** `today`, `yesterday`, `on Tuesday` or `on Dec 3`. */
export function dayInWords(time: number, now = Date.now()): string {
  const daysAgo = Math.round((midnightOf(now) - midnightOf(time)) / DAY);
  if (daysAgo <= 0) return 'today';
  if (daysAgo === 1) return 'yesterday';
  if (daysAgo >= WEEK_DAYS) return `on ${dateInWords(time)}`;
  return `on ${WEEKDAYS[new Date(time).getDay()]}`;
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
