// What is particular to the drift of a launch.
import { atLeast, worstFirst } from '../base/risk.ts';
import type { Source } from '../model/source.ts';
import { Rater } from '../witness/rating.ts';
import { capped, launchOf, stakesOf } from '../witness/stakes.ts';
import type { Comparison, Widening } from './comparison.ts';

const rightsOf = ({ grants }: Source): string =>
  grants.flatMap(({ role, identity }) => (role === 'marker' ? [] : identity)).join();

/** A launch that leaves its container or its runner counts as new. */
const canBecome = (old: Source, now: Source): boolean =>
  old.agent === now.agent && [now.launch?.venue, 'host'].includes(old.launch?.venue);

const hasSameLabel = (old: Source, now: Source): boolean => old.launch?.label === now.launch?.label;
const hasSameRights = (old: Source, now: Source): boolean => rightsOf(old) === rightsOf(now);

/** Best first. Launches have no ids, and one may be renamed, or put in before the others. */
const LIKENESSES = [[hasSameLabel, hasSameRights], [hasSameRights], [hasSameLabel]];

/** For each launch of a file, the one that it was in the baseline, unless it is new. */
export function earlierLaunches(before: Source, after: Source): Map<Source, Source> {
  const earlier = new Map<Source, Source>();
  const unclaimed = new Set(before.launches);
  for (const tests of LIKENESSES) {
    for (const now of after.launches.filter((launch) => !earlier.has(launch))) {
      const old = [...unclaimed].find((each) => [canBecome, ...tests].every((is) => is(each, now)));
      if (!old) continue;
      earlier.set(now, old);
      unclaimed.delete(old);
    }
  }
  return earlier;
}

/** A push that the token would refuse proves nothing. */
function withoutRefusedPush(widening: Widening, comparison: Comparison): Widening {
  if (!comparison.isRefusedByToken(widening.witness)) return widening;
  return { ...widening, witness: undefined, detail: 'now only its token stops a push' };
}

/** Rates the widenings of a launch by what is at stake. Any others stay as they are. */
export function byStakes(found: Widening[], comparison: Comparison): Widening[] {
  const { before } = comparison;
  const stakes = found.length > 0 ? comparison.stakes() : undefined;
  if (!stakes) return found;

  const { circumstance, exposure } = stakes;
  const proven = found.map((widening) => withoutRefusedPush(widening, comparison));
  const weighed = proven.sort(worstFirst).map((widening) => {
    const risk = capped(widening.risk, stakes);
    if (risk === widening.risk || !circumstance) return { ...widening, risk };
    return { ...widening, risk, detail: `${widening.detail}; ${circumstance}` };
  });

  const old = launchOf(before) && stakesOf(before, new Rater(before))?.exposure;
  if (!exposure || (old && atLeast(old.risk, exposure.risk))) return weighed;

  // Whichever change completes the danger carries it.
  const lead = weighed.find((each) => each.after === exposure.grant) ?? weighed[0];
  return weighed.map((widening) => {
    if (widening !== lead) return widening;
    const isOpening = widening.after === exposure.grant;
    const detail = isOpening ? exposure.detail : `${widening.detail}; ${exposure.detail}`;
    const risk = atLeast(widening.risk, exposure.risk) ? widening.risk : exposure.risk;
    return { ...widening, risk, detail, safer: exposure.safer };
  });
}
