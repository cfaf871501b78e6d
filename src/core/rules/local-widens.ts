import { count } from '../base/wording.ts';
import { asFile, findingWidenings } from '../drift/index.ts';
import type { Observation, Rule } from './rule.ts';
import { observed } from './widened.ts';

export const localWidens: Rule = {
  id: 'local-widens',
  summary: 'A git-ignored local file grants more than the committed one',
  *check({ sources, unreviewed, policy, rater }) {
    const found: Observation[] = [];
    for (const local of sources.filter(({ path }) => unreviewed.has(path))) {
      const without = policy.with(policy.sources.filter((source) => source !== local));
      const parts = yield* findingWidenings(without, policy, undefined, rater);

      const lead = `this git-ignored file adds ${count(parts.length, 'grant')} that no commit shows`;
      const safer = 'remove what you no longer need, then mark the rest as reviewed';
      for (const widening of asFile(parts, lead)) found.push({ ...observed(widening), safer });
    }
    return found;
  },
};
