import { groupBy } from '../collections.ts';
import type { Grant } from '../grant.ts';
import type { RatedGrant } from '../results.ts';
import type { Fix } from './fix.ts';
import { revocation } from './revoke.ts';
import { clutterIn } from './tidy.ts';

/** One fix for each file. */
export const revocations = (grants: readonly RatedGrant[]): Fix[] =>
  [...groupBy(grants, ({ source }) => source).values()].map((own) => revocation((own[0] as RatedGrant).policy, own.map(({ grant }) => grant) as [Grant, ...Grant[]]));

/** Those of the grants that tidying would remove, each with the reason. */
export function clutterOf(grants: readonly RatedGrant[]): RatedGrant[] {
  return [...groupBy(grants, ({ source }) => source)].flatMap(([source, own]) => {
    const reasons = new Map<Grant, RatedGrant['reason']>(clutterIn(source, (own[0] as RatedGrant).policy).map(({ grant, reason }) => [grant, reason]));
    return own.flatMap((rated) => {
      const reason = reasons.get(rated.grant);
      return reason ? { ...rated, reason } : [];
    });
  });
}
