// Taking a rule out does not stop its worst use where another file or setting allows that too.
import { type Steps, oneByOne } from '../../core/base/steps.ts';
import { isGuardRule } from '../../core/model/grant.ts';
import { shownPath } from '../../core/model/located.ts';
import { policyAt } from '../../core/model/subjects.ts';
import type { RatedGrant } from '../../core/rules/results.ts';
import { Rater } from '../../core/witness/rating.ts';
import type { RuleChange } from './clean-up.ts';
import type { Draft } from './draft.ts';

export function withLeftovers(changes: readonly RuleChange[], draft: Draft): Steps<RuleChange[]> {
  return oneByOne(changes, (change) =>
    change.fate === 'removed' ? { ...change, leftover: leftoverOf(change.rated, draft) } : change,
  );
}

/** What lets the rule's worst use run in the draft, and where that stands. */
function leftoverOf({ grant, policy }: RatedGrant, { input }: Draft): string | undefined {
  const { witness } = new Rater(policy).rate(grant);
  if (!witness) return undefined;

  const afterwards = policyAt(policy.agent, input.sources, policy.context);
  const { verdict, because } = afterwards.decide(witness.action);
  const other = because.findLast((each) => !isGuardRule(each));
  if (verdict !== 'allow' || !other) return undefined;
  return `${other.text} in ${shownPath(other.source, input.context)}`;
}
