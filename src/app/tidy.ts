// Chooses the allow rules that can go: those that are covered, dead or one-off.
import { groupBy } from '../core/base/collections.ts';
import { atLeast } from '../core/base/risk.ts';
import { type RatedClutter, clutterOf, splitRefused } from '../core/fixes/bulk.ts';
import type { Grant } from '../core/model/grant.ts';
import { type Policy, weightOf } from '../core/model/policy.ts';
import type { Source } from '../core/model/source.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { Rater } from '../core/witness/rating.ts';
import { realPath } from '../workspace/machine.ts';
import type { Selection } from './revoke.ts';

export interface TidyPlan extends Selection {
  /** Harmless rules under a dangerous one. They are what should be left once that is revoked. */
  spare: RatedGrant[];
}

/** Each rule in the plan has the reason why it goes or stays. `chosen` is a part of `all`. */
export function planTidy(all: readonly RatedGrant[], chosen = all): TidyPlan {
  const clutter = clutterOf(underOneName(chosen));
  const dangerAbove = dangerFinder(all, clutter);

  const needless: RatedGrant[] = [];
  const worthKeeping: RatedGrant[] = [];
  for (const rule of clutter) {
    const danger = isHarmless(rule) ? dangerAbove(rule) : undefined;
    if (danger) {
      const reason = mask(`covered by ${danger.text}, which is the one to revoke`);
      worthKeeping.push({ ...rule, reason });
    } else {
      needless.push(rule);
    }
  }

  const remove = splitRefused(needless);
  // A person may still choose to remove these.
  const spare = splitRefused(worthKeeping);
  return {
    remove: remove.possible,
    spare: spare.possible,
    refused: [...remove.refused, ...spare.refused],
  };
}

/**
 * A link can put one file into a policy twice, where each rule would cover itself. So the file
 * counts only under the name that reaches furthest.
 */
function underOneName(grants: readonly RatedGrant[]): RatedGrant[] {
  return [...groupBy(grants, ({ source }) => source)].flatMap(([source, own]) => {
    const others = own[0]?.policy.sources ?? [];
    return others.some((other) => isWiderNameOf(other, source)) ? [] : own;
  });
}

const isWiderNameOf = (other: Source, source: Source): boolean =>
  weightOf(other) < weightOf(source) && realPath(other.path) === realPath(source.path);

const isHarmless = ({ risk }: RatedGrant): boolean => !atLeast(risk, 'medium');

/** Makes the function that finds the high-risk rule on which a covered one would come to rest. */
function dangerFinder(
  all: readonly RatedGrant[],
  clutter: readonly RatedClutter[],
): (rule: RatedClutter) => Grant | undefined {
  const risks = new Map(all.map(({ grant, risk }) => [grant, risk]));
  const isDangerous = (cover: Grant, policy: Policy): boolean => {
    // A rule in an excluded file is not among the rated ones, and covers all the same.
    if (!risks.has(cover)) risks.set(cover, new Rater(policy).rate(cover).risk);
    return risks.get(cover) === 'high';
  };
  const neverSpared = new Map(
    clutter.filter((rule) => !isHarmless(rule)).map((rule) => [rule.grant, rule]),
  );

  return function dangerAbove({ cover, policy }: RatedClutter): Grant | undefined {
    if (!cover) return undefined;
    if (isDangerous(cover, policy)) return cover;
    // If the cover goes too, what counts is the rule that covers it.
    const going = neverSpared.get(cover);
    return going && dangerAbove(going);
  };
}
