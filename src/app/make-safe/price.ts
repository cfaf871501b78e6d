// What the whole plan costs in prompts: the past calls, replayed under the old rules and the new.
import { groupBy } from '../../core/base/collections.ts';
import { worstFirst } from '../../core/base/risk.ts';
import type { Steps } from '../../core/base/steps.ts';
import { describeAction } from '../../core/model/action.ts';
import { mayHaveRun } from '../../core/usage/past-call.ts';
import type { Past } from '../../core/usage/tally.ts';
import type { Loss } from '../narrow-price.ts';
import { type UsageCall, usageOf } from '../usage.ts';
import type { Draft } from './draft.ts';

export interface PastPrice {
  /** This project's calls, and the days that they span. */
  calls: number;
  days: number;
  /** How many of them today's rules let run, and the new ones would not. */
  prompts: number;
  /** Those, the most frequent first. */
  losses: Loss[];
  /** How many of the calls are of the risk that the gate holds. */
  highRisk: number;
}

/** Undefined where no history shows a call in this project. */
export function* pastPrice(past: Past, before: Draft, after: Draft): Steps<PastPrice | undefined> {
  const ran = { ...past, calls: past.calls.filter(mayHaveRun) };
  const old = yield* usageOf(ran, before.input, []);
  if (old.calls.length === 0) return undefined;

  // Both lists hold the same calls in the same order.
  const { calls } = yield* usageOf(ran, after.input, []);
  const lost = calls.filter(
    ({ today }, at) => today !== 'allow' && old.calls[at]?.today === 'allow',
  );
  return {
    calls: calls.length,
    days: Math.max(...old.agents.map(({ days }) => days)),
    prompts: lost.length,
    losses: lossesOf(lost),
    highRisk: calls.filter(({ risk }) => risk === 'high').length,
  };
}

function lossesOf(lost: readonly UsageCall[]): Loss[] {
  const alike = [...groupBy(lost, ({ action }) => describeAction(action)).values()];
  const losses = alike.flatMap((group) =>
    group.slice(0, 1).map(({ action, risk, today }) => ({
      action,
      risk,
      times: group.length,
      now: { verdict: today },
    })),
  );
  return losses.sort((a, b) => b.times - a.times || worstFirst(a, b));
}
