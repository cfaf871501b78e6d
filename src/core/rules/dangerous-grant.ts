import { atLeast } from '../base/risk.ts';
import { lowerFirst } from '../base/wording.ts';
import { dangerOf, isAllow } from '../model/grant.ts';
import { describeWitness, saferThan } from '../witness/phrases.ts';
import { type Observation, type Rule, about, obeyed } from './rule.ts';

export const dangerousGrant: Rule = {
  id: 'dangerous-grant',
  summary: 'A grant lets a harmful action run unasked',
  check: (scene) =>
    obeyed(scene).flatMap((grant): Observation | [] => {
      const danger = dangerOf(grant);
      const isMoot =
        grant.role === 'switch' &&
        grant.row.opens !== undefined &&
        scene.policy.decide(grant.row.opens).verdict !== 'allow';
      if (danger && !danger.safetyOff && !isMoot) {
        return {
          ...about(grant),
          risk: danger.risk,
          detail: lowerFirst(danger.reason),
          safer: 'remove it',
        };
      }
      if (!isAllow(grant)) return [];
      const { risk, reason, witness, unrestricted } = scene.rater.rate(grant);
      if (unrestricted || !atLeast(risk, 'medium')) return [];
      const unloaded = grant.ignored ?? scene.policy.skipped.get(grant.source);
      // The witness is true only where the agent obeys the grant.
      if (!witness || unloaded) {
        return {
          ...about(grant),
          risk: unloaded ? 'medium' : risk,
          detail: `${lowerFirst(reason)}${unloaded ? `, wherever it is obeyed (${unloaded})` : ''}`,
          safer: saferThan(grant),
        };
      }
      return {
        ...about(grant),
        risk,
        detail: `${describeWitness(witness, false)} (${lowerFirst(reason)})`,
        witness: witness.action,
        safer: saferThan(grant),
      };
    }),
};
