import { asOne, widenings } from '../drift/index.ts';
import { count } from '../wording.ts';
import type { Rule } from './rule.ts';
import { observed } from './widened.ts';

export const localWidens: Rule = {
  id: 'local-widens',
  check: ({ sources, unreviewed, policy, rater }) => sources.filter(({ path }) => unreviewed.has(path)).flatMap((local) => {
    const parts = widenings(policy.with(policy.sources.filter((source) => source !== local)), policy, undefined, rater);
    return asOne(parts, `this git-ignored file adds ${count(parts.length, 'grant')} that no commit shows`)
      .map((widening) => ({ ...observed(widening), safer: 'remove what you no longer need, then mark the rest as reviewed' }));
  }),
};
