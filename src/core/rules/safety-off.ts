import { lowerFirst } from '../base/wording.ts';
import { dangerOf } from '../model/grant.ts';
import { type Rule, about, obeyed } from './rule.ts';

export const safetyOff: Rule = {
  id: 'safety-off',
  summary: 'An agent runs without prompts or without its sandbox',
  check: (scene) =>
    obeyed(scene).flatMap((grant) => {
      const danger = dangerOf(grant);
      if (grant.role !== 'switch' || !danger?.safetyOff) return [];
      const { order } = grant.row;
      const safer = `set it to ${String(order.includes('default') ? 'default' : grant.row.unset)}, or remove it`;
      return grant.ignored && danger.risk === 'high'
        ? {
            ...about(grant),
            risk: 'medium',
            safer,
            detail: `${lowerFirst(danger.reason)}, wherever it is obeyed (${grant.ignored})`,
          }
        : { ...about(grant), risk: danger.risk, safer, detail: lowerFirst(danger.reason) };
    }),
};
