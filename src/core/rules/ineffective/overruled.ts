import type { Action } from '../../model/action.ts';
import type { Decision } from '../../model/agent.ts';
import { type Grant, type RuleGrant, isAllow, isGuardRule } from '../../model/grant.ts';
import { realistic } from '../../witness/realistic.ts';
import { samplesOf } from '../../witness/samples.ts';
import type { Scene } from '../rule.ts';
import { neverMatches } from './never-matches.ts';
import type { Remark } from './remark.ts';
import { walkedAround } from './walked-around.ts';

/** Tries a rule's own samples, to see whether it has its way with them. */
export function overruled(grant: RuleGrant, scene: Scene): Remark | undefined {
  const { policy, rater } = scene;
  const samples = samplesOf(grant, rater.word(), policy.context).slice(0, 16);
  const decisions = samples.map((action) => policy.decide(action));
  if (decisions.length === 0 || grant.phase === 'result' || grant.exempts) return undefined;

  if (grant.effect === 'allow') return beatenAllow(decisions) ?? neverMatches(grant, decisions);
  return beatenGuard(grant, samples, decisions, scene) ?? walkedAround(grant, scene);
}

function lostTo({ because, builtIn }: Decision, isWinner: (other: Grant) => boolean): string {
  const rule = because.find(isWinner);
  const winner = rule ? `the ${rule.effect} rule ${rule.text}` : (builtIn ?? 'a built-in default');
  return `this never applies, because ${winner} wins over it`;
}

function isHeldByRule({ verdict, because, guarded, byBuiltInRule }: Decision): boolean {
  if (verdict === 'allow') return false;
  return because.some(isGuardRule) || (guarded === true && byBuiltInRule === true);
}

function beatenAllow(decisions: readonly Decision[]): Remark | undefined {
  const [first] = decisions;
  if (!first || !decisions.every(isHeldByRule)) return undefined;
  return { risk: 'low', detail: lostTo(first, isGuardRule), safer: 'remove it' };
}

function beatenGuard(
  grant: RuleGrant,
  samples: readonly Action[],
  decisions: readonly Decision[],
  { policy, rater }: Scene,
): Remark | undefined {
  const [first] = decisions;
  const [action] = samples;
  if (!action || first?.verdict !== 'allow') return undefined;
  if (decisions.some(({ because }) => because.some(isGuardRule))) return undefined;

  const decideAlone = policy.agent.compile([grant], policy.context);
  const appliesAlone = samples.some((action) => decideAlone(action).because.includes(grant));
  if (!appliesAlone && grant.category !== 'url') return undefined;

  const sample = { action, risk: 'safe', filler: rater.word() } as const;
  const isBeaten = (form: Action): boolean =>
    policy.decide(form).verdict === 'allow' &&
    decideAlone(form).verdict === decideAlone(action).verdict;
  return {
    risk: 'medium',
    detail: lostTo(first, isAllow),
    witness: realistic(sample, policy.context, isBeaten),
    safer: 'rank it above the allow, or narrow the allow',
  };
}
