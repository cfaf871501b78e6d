import { type Place, basename } from '../base/paths.ts';
import {
  type Widening,
  describeChange,
  findingWidenings,
  summarised,
  summaryOf,
} from '../drift/index.ts';
import { type Finding, publish } from './results.ts';
import type { Observation, Rule } from './rule.ts';

export function observed(widening: Widening): Observation {
  if (widening.wholeFile) return { title: basename(widening.source.path), widening, ...widening };
  return { title: describeChange(widening), grant: widening.after, widening, ...widening };
}

/** A widening as a finding of its own, in the policy of another. */
export const findingOf = (widening: Widening, { policy }: Finding, place: Place): Finding =>
  publish('widened', observed(widening), policy, place);

/** The finding as it would be with these in place of its parts. */
export function withParts(finding: Finding, parts: Widening[], place: Place): Finding[] {
  const isSummary = finding.widening?.parts !== undefined;
  const widenings = isSummary ? summaryOf(finding.source, parts, finding.policy) : parts;
  return widenings.map((widening) => findingOf(widening, finding, place));
}

export const widened: Rule = {
  id: 'widened',
  summary: 'A change lets an agent do more than the baseline did',
  *check({ baseline, policy, concerns, rater }) {
    if (!baseline) return [];
    const found = yield* findingWidenings(baseline, policy, concerns, rater);
    return summarised(found, baseline, policy).map(observed);
  },
};
