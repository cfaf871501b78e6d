// The usage of one or more folders, summed up for a person.
import { groupBy } from '../core/base/collections.ts';
import { type Risk, atLeast, worstFirst } from '../core/base/risk.ts';
import type { Steps } from '../core/base/steps.ts';
import { describeAction } from '../core/model/action.ts';
import type { Unread, Usage, UsageCall, UsageGrant } from './usage.ts';

export interface Day {
  /** Its midnight in the user's time zone. */
  start: number;
  calls: Record<Risk, number>;
}

/** The last of some calls that are alike. */
export type AlikeCalls = UsageCall & { times: number };

export interface Activity {
  from: number;
  to: number;
  total: number;
  agents: string[];
  /** Every day of the window, oldest first. */
  days: Day[];
  /** Of medium or high risk, the riskiest first. */
  unasked: AlikeCalls[];
  /** Like `unasked`, where the history does not say who allowed them. */
  untold: AlikeCalls[];
  unused: UsageGrant[];
  unread: Unread[];
}

export const midnightOf = (time: number): number => new Date(time).setHours(0, 0, 0, 0);

/** The reports must not share a call or a grant. */
export function* activityOf(reports: readonly Usage[]): Steps<Activity> {
  const calls = reports.flatMap((report) => report.calls);
  const from = Math.min(...reports.map((report) => report.from));
  const to = Math.max(...reports.map((report) => report.to));
  const days = yield* daysOf(calls, from, to);

  const risky = calls.filter(({ outcome, risk }) => outcome === 'ran' && atLeast(risk, 'medium'));
  const unasked = riskiestFirst(risky.filter(({ asked }) => asked === false));
  yield;
  const untold = riskiestFirst(risky.filter(({ asked }) => asked === undefined));
  yield;

  const grants = reports.flatMap((report) => report.grants);
  const unread = reports.flatMap((report) => report.unread);
  return {
    from,
    to,
    total: calls.length,
    agents: [...groupBy(calls, ({ agent }) => agent).keys()],
    days,
    unasked,
    untold,
    unused: grants.filter(({ unused }) => unused).sort(worstFirst),
    unread: [...new Map(unread.map((each) => [`${each.path} ${each.cause}`, each])).values()],
  };
}

function* daysOf(calls: readonly UsageCall[], from: number, to: number): Steps<Day[]> {
  const days = new Map<number, Day>();
  // Not every day has 24 hours.
  const date = new Date(midnightOf(from));
  while (date.getTime() <= to) {
    const start = date.getTime();
    days.set(start, { start, calls: { safe: 0, low: 0, medium: 0, high: 0 } });
    date.setDate(date.getDate() + 1);
  }

  for (const { time, risk } of calls) {
    const day = days.get(midnightOf(time));
    if (day) day.calls[risk]++;
    yield;
  }
  return [...days.values()];
}

function riskiestFirst(calls: readonly UsageCall[]): AlikeCalls[] {
  const alike = groupBy(calls, ({ agent, action, grants }) =>
    [agent, describeAction(action), grants[0]?.source.path].join('\n'),
  );
  return [...alike.values()]
    .flatMap((group) => group.slice(-1).map((last) => ({ ...last, times: group.length })))
    .sort((a, b) => worstFirst(a, b) || b.time - a.time);
}
