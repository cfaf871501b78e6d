import { atLeast } from '../base/risk.ts';
import { shell } from '../model/action.ts';
import type { Grant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import type { Rater } from './rating.ts';

/**
 * A command in a skill's text runs only if a rule allows it, and most merely gather context. So it
 * is told of only where it does harm and would run.
 */
export function isQuietInline(grant: Grant, policy: Policy, rater: Rater): boolean {
  if (grant.role !== 'program' || !grant.inline) return false;
  if (!atLeast(rater.rate(grant).risk, 'medium')) return true;
  return policy.decide(shell(grant.command)).verdict !== 'allow';
}
