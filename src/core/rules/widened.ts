import { type Widening, describeChange, summarised, widenings } from '../drift/index.ts';
import type { Observation, Rule } from './rule.ts';

export const observed = (widening: Widening): Observation => ({ ...widening, title: describeChange(widening), grant: widening.after, widening });

export const widened: Rule = {
  id: 'widened',
  check: ({ baseline, policy, concerns, rater }) => (baseline ? summarised(widenings(baseline, policy, concerns, rater), baseline, policy).map(observed) : []),
};
