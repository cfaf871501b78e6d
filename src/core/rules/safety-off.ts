import { lowerFirst } from '../base/wording.ts';
import { dangerOf } from '../model/grant.ts';
import { type Rule, about, obeyed } from './rule.ts';

export const safetyOff: Rule = {
  id: 'safety-off',
  summary: 'An agent runs without prompts or without its sandbox',
  check: (scene) =>
    obeyed(scene)
      .filter((grant) => grant.role === 'switch')
      .flatMap((grant) => {
        const danger = dangerOf(grant);
        if (!danger?.safetyOff) return [];

        const { order, unset } = grant.row;
        const safeValue = order.includes('default') ? 'default' : String(unset);
        const safer = `set it to ${safeValue}, or remove it`;
        const harm = lowerFirst(danger.reason);
        if (grant.ignored && danger.risk === 'high') {
          const detail = `${harm}, wherever it is obeyed (${grant.ignored})`;
          return { ...about(grant), risk: 'medium', safer, detail };
        }
        return { ...about(grant), risk: danger.risk, safer, detail: harm };
      }),
};
