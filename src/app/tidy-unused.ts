// Chooses the allow rules that no call in the agents' histories has used.
import { splitRefused } from '../core/fixes/bulk.ts';
import { isRevocable } from '../core/fixes/revoke.ts';
import { isDatabase } from '../core/model/source.ts';
import { mask } from '../core/secrets/mask.ts';
import { describeBasis } from '../core/usage/tally.ts';
import type { TidyPlan } from './tidy.ts';
import type { Usage } from './usage.ts';

/** Each rule's reason says how much history it rests on. */
export function planTidyUnused({ grants }: Usage): TidyPlan {
  const unused = grants.flatMap((rated) => {
    const { grant, source, basis } = rated;
    if (!rated.unused || !basis || !isRevocable(grant) || isDatabase(source)) return [];
    return { ...rated, reason: mask(`unused in ${describeBasis(basis)}`) };
  });

  const { possible, refused } = splitRefused(unused);
  return { remove: possible, spare: [], refused };
}
