import { lowerFirst } from '../base/wording.ts';
import { isAllow } from '../model/grant.ts';
import { saferThan } from '../narrow/advice.ts';
import { describeWitness } from '../witness/phrases.ts';
import { type Rule, about, obeyed } from './rule.ts';
import { oncePerSkill } from './skills.ts';

export const unrestricted: Rule = {
  id: 'unrestricted',
  summary: 'A whole tool is granted: any command, any path or any URL',
  check: (scene) =>
    obeyed(scene)
      .filter(isAllow)
      .filter((grant) => scene.rater.rate(grant).unrestricted)
      .map((grant) => {
        const { risk, reason, witness } = scene.rater.rate(grant);
        const harm = lowerFirst(reason);
        return {
          ...about(grant),
          risk,
          detail: witness ? `${harm}; ${describeWitness(witness, false)}` : harm,
          witness: witness?.action,
          safer: saferThan(grant, risk, scene.policy.context),
        };
      })
      .flatMap((observation) => oncePerSkill(observation, scene.rater)),
};
