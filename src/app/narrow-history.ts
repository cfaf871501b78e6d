// The part of the agents' histories that a file's grants are narrowed by.
import { contains, shorten } from '../core/base/paths.ts';
import type { Action } from '../core/model/action.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { type PastCall, mayHaveRun } from '../core/usage/past-call.ts';
import { type Past, basisOf, reachOf } from '../core/usage/tally.ts';

export interface History {
  /** The calls that were not refused. Not masked. */
  calls: Action[];
  /** From the first of them until now. */
  days: number;
  /** Some of it could not be read. */
  hasGaps: boolean;
}

/** Undefined where the grant's agent has no history within the grant's reach. */
export function historyOf({ grant, policy }: RatedGrant, past: Past): History | undefined {
  const reach = reachOf(grant);
  const bears = ({ agent, start }: { agent: string; start?: string }): boolean => {
    const isInReach = reach === undefined || start === undefined || contains(reach, start);
    return agent === policy.agent.id && isInReach;
  };
  const own = past.calls.filter(bears);
  if (own.length === 0) return undefined;

  // A user's rule for a relative path means that path in each project.
  const actionOf = ({ action, start }: PastCall): Action => {
    if (!('path' in action)) return action;
    const place = { ...policy.context, folder: reach ?? start };
    return { ...action, path: shorten(action.path, place) };
  };
  return {
    calls: own.filter(mayHaveRun).map(actionOf),
    days: basisOf(own, past.to).days,
    hasGaps: past.gaps.some(bears),
  };
}
