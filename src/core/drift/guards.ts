import { type Risk, atLeast, worse } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import type { Decision } from '../model/agent.ts';
import { type RuleGrant, isGuardRule } from '../model/grant.ts';
import { candidatesOf, samplesOf } from '../witness/candidates.ts';
import { describeWidening } from '../witness/phrases.ts';
import type { Comparison, Widening } from './comparison.ts';
import { Neighbours } from './pairing.ts';

/** While a person is still asked, a lost guard is a warning and no emergency. */
const stillAsks = (risk: Risk): Risk => (atLeast(risk, 'medium') ? 'medium' : 'low');

/** Deny and ask rules that are gone, narrower or weaker. `known` are the widenings found so far. */
export function lostGuards(comparison: Comparison, known: readonly Widening[]): Steps<Widening[]> {
  const { before, after, added, removed } = comparison;
  const replacements = new Neighbours(added.filter(isGuardRule));
  const becameAllows = new Set(known.map((widening) => widening.before));
  return oneByOne(removed.filter(isGuardRule), (guard): Widening | [] => {
    const effect =
      guard.dead || guard.ignored || becameAllows.has(guard) || comparison.wentWithServer(guard)
        ? undefined
        : effectOf(guard, comparison);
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

function effectOf(
  guard: RuleGrant,
  comparison: Comparison,
): Pick<Widening, 'risk' | 'detail' | 'witness'> | undefined {
  const { before, after } = comparison;
  const uncovered =
    'no other guard covers it, so a later allow rule or a looser mode would let it through';
  const candidates = candidatesOf(guard, comparison.word(), after.context).filter(({ action }) =>
    before.decide(action).because.includes(guard),
  );
  if (candidates.length === 0) {
    const wholeTool = guard.text.replace(/\(.*/s, '');
    const covered = after.grants.some(
      (other) =>
        (other.effect === 'deny' || other.effect === guard.effect) &&
        other.owner === guard.owner &&
        [guard.text, wholeTool].includes(other.text),
    );
    const unseen =
      guard.inexact === true ||
      (guard.targets.length === 0 && guard.text !== `${guard.owner}: every tool = auto`) ||
      guard.text.startsWith('PowerShell');
    return covered || !unseen
      ? undefined
      : {
          risk: 'low',
          detail: guard.inexact
            ? 'unproven: no example of this regex was found, but a guard is gone'
            : uncovered,
        };
  }

  const witness =
    comparison.witness(candidates, ({ verdict }) => verdict === 'allow') ??
    comparison.witness(candidates);
  if (witness) {
    return {
      risk: witness.now.verdict === 'ask' ? stillAsks(witness.risk) : worse(witness.risk, 'low'),
      detail: describeWidening(witness),
      witness: witness.action,
    };
  }
  const isGuarded = ({ because, guarded }: Decision): boolean =>
    guarded === true ||
    because.some(
      (grant) => isGuardRule(grant) || grant.role === 'limit' || grant.role === 'server',
    );
  const open = candidates.find(({ action }) => !isGuarded(after.decide(action)));
  return open && { risk: stillAsks(open.risk), detail: uncovered };
}
