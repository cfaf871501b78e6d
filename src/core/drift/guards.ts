import { type Risk, atLeast, worse } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import type { Decision } from '../model/agent.ts';
import { type Grant, type RuleGrant, isGuardRule, wholeToolOf } from '../model/grant.ts';
import { candidatesOf } from '../witness/candidates.ts';
import { describeWidening } from '../witness/phrases.ts';
import { samplesOf } from '../witness/samples.ts';
import type { Comparison, Widening } from './comparison.ts';
import { Neighbours } from './pairing.ts';

type Effect = Pick<Widening, 'risk' | 'detail' | 'witness'>;

const UNCOVERED =
  'no other guard covers it, so a later allow rule or a looser mode would let it through';

/** While a person is still asked, a lost guard is a warning and no emergency. */
const stillAsks = (risk: Risk): Risk => (atLeast(risk, 'medium') ? 'medium' : 'low');

/** Deny and ask rules that are gone, narrower or weaker. `known` are the widenings found so far. */
export function lostGuards(comparison: Comparison, known: readonly Widening[]): Steps<Widening[]> {
  const { before, after, added, removed } = comparison;
  const replacements = new Neighbours(added.filter(isGuardRule));
  const becameAllows = new Set(known.map((widening) => widening.before));
  return oneByOne(removed.filter(isGuardRule), (guard): Widening | [] => {
    if (guard.dead || guard.ignored) return [];
    if (becameAllows.has(guard) || comparison.wentWithServer(guard)) return [];
    const effect = effectOf(guard, comparison);
    if (!effect) return [];

    const overlaps = (other: RuleGrant): boolean =>
      samplesOf(other, comparison.word(), after.context).some((action) =>
        before.decide(action).because.includes(guard),
      );
    const successor = replacements
      .of(guard)
      .find((other) => other.text === guard.text || overlaps(other));
    const { source, span } = successor ?? comparison.spotOf(guard);
    return {
      source,
      span,
      before: guard,
      after: successor,
      safer: `restore the ${guard.effect} rule ${guard.text}`,
      ...effect,
    };
  });
}

function effectOf(guard: RuleGrant, comparison: Comparison): Effect | undefined {
  const { before, after } = comparison;
  const held = candidatesOf(guard, comparison.word(), after.context).filter(({ action }) =>
    before.decide(action).because.includes(guard),
  );
  if (held.length === 0) return withoutExample(guard, comparison);

  const witness =
    comparison.witness(held, ({ verdict }) => verdict === 'allow') ?? comparison.witness(held);
  if (witness) {
    return {
      risk: witness.now.verdict === 'ask' ? stillAsks(witness.risk) : worse(witness.risk, 'low'),
      detail: describeWidening(witness),
      witness: witness.action,
    };
  }

  const open = held.find(({ action }) => !isGuarded(after.decide(action)));
  return open && { risk: stillAsks(open.risk), detail: UNCOVERED };
}

const isGuarded = ({ because, guarded }: Decision): boolean =>
  guarded === true ||
  because.some((grant) => isGuardRule(grant) || grant.role === 'limit' || grant.role === 'server');

/** A guard that held no action of ours may still have held one that we cannot try. */
function withoutExample(guard: RuleGrant, { after }: Comparison): Effect | undefined {
  if (isCovered(guard, after.grants)) return undefined;
  if (guard.inexact) {
    return {
      risk: 'low',
      detail: 'unproven: no example of this regex was found, but a guard is gone',
    };
  }
  const holdsNoAction = guard.targets.length === 0 && !guard.restatesDefault;
  return holdsNoAction || guard.powerShell ? { risk: 'low', detail: UNCOVERED } : undefined;
}

/** Whether a rule that is as strict has the same text, or names the whole tool. */
function isCovered(guard: RuleGrant, grants: readonly Grant[]): boolean {
  const covering = [guard.text, wholeToolOf(guard)];
  return grants.some(
    (other) =>
      (other.effect === 'deny' || other.effect === guard.effect) &&
      other.owner === guard.owner &&
      covering.includes(other.text),
  );
}
