import { basename } from '../base/paths.ts';
import { type Widening, describeChange, findingWidenings, summarised } from '../drift/index.ts';
import type { Observation, Rule } from './rule.ts';

export function observed(widening: Widening): Observation {
  if (widening.wholeFile) return { title: basename(widening.source.path), widening, ...widening };
  return { title: describeChange(widening), grant: widening.after, widening, ...widening };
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
