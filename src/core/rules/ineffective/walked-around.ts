import { type Action, describeAction, shell } from '../../model/action.ts';
import { type RuleGrant, isAllow, isExact } from '../../model/grant.ts';
import { candidatesOf } from '../../witness/candidates.ts';
import { realistic } from '../../witness/realistic.ts';
import { respellings } from '../../witness/respellings.ts';
import type { Scene } from '../rule.ts';
import type { Remark } from './remark.ts';

/** A guard whose command an allow rule lets run in another spelling. */
export function walkedAround(grant: RuleGrant, scene: Scene): Remark | undefined {
  if (grant.category !== 'terminal') return undefined;
  const meant = meantBy(grant, scene);
  if (meant?.kind !== 'shell') return undefined;

  const longer = isExact(grant) ? [`${meant.command} --verbose`] : [];
  for (const action of [...longer, ...respellings(meant.command)].map(shell)) {
    const { verdict, because } = scene.policy.decide(action);
    const opener = verdict === 'allow' ? because.find(isAllow) : undefined;
    if (!opener) continue;
    return {
      risk: 'low',
      witness: action,
      detail: `another spelling gets around this, and ${opener.text} lets it run: ${describeAction(action)}`,
      safer: `narrow ${opener.text}, since no ${grant.effect} rule can list every spelling`,
    };
  }
  return undefined;
}

/** The action that the guard's author most likely had in mind. */
function meantBy(grant: RuleGrant, { policy, rater }: Scene): Action | undefined {
  const isHeld = (action: Action): boolean => policy.decide(action).because.includes(grant);
  const worst = candidatesOf(grant, rater.word(), policy.context).find(
    ({ action, anyCode }) => !anyCode && isHeld(action),
  );
  return worst && realistic(worst, policy.context, isHeld);
}
