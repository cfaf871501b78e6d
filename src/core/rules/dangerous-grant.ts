import { atLeast } from '../base/risk.ts';
import { lowerFirst } from '../base/wording.ts';
import { type Grant, dangerOf, isAllow } from '../model/grant.ts';
import { saferThan } from '../narrow/advice.ts';
import { describeWitness } from '../witness/phrases.ts';
import { type Observation, type Rule, type Scene, about, obeyed } from './rule.ts';
import { oncePerSkill } from './skills.ts';

export const dangerousGrant: Rule = {
  id: 'dangerous-grant',
  summary: 'A grant lets a harmful action run unasked',
  check: (scene) =>
    obeyed(scene)
      .map((grant) => dangerousSetting(grant, scene) ?? dangerousAllow(grant, scene))
      .filter((observation) => observation !== undefined)
      .flatMap((observation) => oncePerSkill(observation, scene.rater)),
};

function dangerousSetting(grant: Grant, { policy }: Scene): Observation | undefined {
  const danger = dangerOf(grant);
  if (!danger || danger.safetyOff) return undefined;

  // Other settings can make a switch moot.
  const opens = grant.role === 'switch' ? grant.row.opens : undefined;
  if (opens && policy.decide(opens).verdict !== 'allow') return undefined;

  return {
    ...about(grant),
    risk: danger.risk,
    detail: lowerFirst(danger.reason),
    safer: 'remove it',
  };
}

function dangerousAllow(grant: Grant, { policy, rater }: Scene): Observation | undefined {
  if (!isAllow(grant)) return undefined;
  const { risk, reason, witness, unrestricted } = rater.rate(grant);
  if (unrestricted || !atLeast(risk, 'medium')) return undefined;

  const harm = lowerFirst(reason);
  const found = {
    ...about(grant),
    risk,
    detail: harm,
    safer: saferThan(grant, risk, policy.context),
  };

  // The witness is true only where the agent obeys the grant.
  const unloaded = grant.ignored ?? policy.skipped.get(grant.source);
  if (unloaded) {
    return { ...found, risk: 'medium', detail: `${harm}, wherever it is obeyed (${unloaded})` };
  }
  if (!witness) return found;
  return {
    ...found,
    detail: `${describeWitness(witness, false)} (${harm})`,
    witness: witness.action,
  };
}
