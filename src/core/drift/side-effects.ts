// Changes that loosen something other than what they name: a rule that outranks a guard, a new order, a list that replaces another.
import { worse, worstFirst } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { looseness } from '../model/agent.ts';
import { type Grant, type RuleGrant, isGuardRule } from '../model/grant.ts';
import { candidatesOf } from '../witness/candidates.ts';
import { describeWitness } from '../witness/phrases.ts';
import type { Comparison, Widening } from './comparison.ts';
import { probes } from './switches.ts';

const isRule = (grant: Grant): grant is RuleGrant => grant.role === 'rule';

export function* sideEffects(
  comparison: Comparison,
  known: readonly Widening[],
): Steps<Widening[]> {
  const { before, after, added, removed } = comparison;
  const changes = [...added, ...removed];
  if (known.some((widening) => (widening.after ?? widening.before)?.role === 'switch')) return [];
  const order = ({ grants }: typeof before): string =>
    grants
      .filter(isRule)
      .map(({ identity }) => identity)
      .join();
  if (changes.length === 0 && (after.agent.additive || order(before) === order(after))) return [];

  const explained = new Set([
    ...known.flatMap((widening) => [widening.before, widening.after]),
    ...changes.filter(({ role }) => role === 'switch'),
  ]);
  const modeChanged = changes.some(({ role }) => role === 'switch');
  const suspects = after.agent.additive
    ? added.filter(isGuardRule)
    : [...after.grants, ...removed]
        .filter(isRule)
        .filter((grant) => !explained.has(grant) && !comparison.wentWithServer(grant));
  const isNew = (because: readonly Grant[]): boolean =>
    !because.some((grant) => explained.has(grant));
  const tried = [
    ...(after.agent.additive ? [] : probes(after.context)),
    ...(yield* oneByOne(suspects, (grant) =>
      candidatesOf(grant, comparison.word(), after.context),
    )),
    ...liftedDefaults(comparison),
  ];
  const candidates = yield* oneByOne(tried.sort(worstFirst), (candidate) => {
    const then = before.decide(candidate.action);
    return isNew(then.because) && looseness(after.decide(candidate.action)) > looseness(then)
      ? [candidate]
      : [];
  });
  const witness =
    comparison.witness(
      candidates,
      ({ verdict, because }) => verdict === 'allow' && isNew(because),
    ) ??
    (modeChanged ? undefined : comparison.witness(candidates, ({ because }) => isNew(because)));
  if (!witness) return [];

  const gone = removed.find((grant) => witness.then.because.includes(grant));
  const cause =
    added.find((grant) => witness.now.because.includes(grant)) ??
    (gone ? undefined : (added.find(({ role }) => role === 'marker') ?? added[0]));
  const culprit = cause ?? gone ?? removed[0] ?? witness.now.because[0] ?? witness.then.because[0];
  if (!culprit) return [];
  const isGone = removed.includes(culprit);
  const { source, span } = isGone ? comparison.spotOf(culprit) : culprit;
  const risk = witness.now.verdict === 'allow' ? worse(witness.risk, 'low') : 'low';
  const detail = `as a side effect, ${witness.now.verdict === 'ask' ? 'this ' : ''}${describeWitness(witness, true)}`;
  return [
    {
      source,
      span,
      risk,
      detail,
      witness: witness.action,
      ...(isGone ? { before: culprit } : { after: culprit }),
      safer: 'undo the change, or add a guard for this',
    },
  ];
}

/** A key whose rule is taken away, such as `"rm": null`, names the commands that a built-in guard held. */
function liftedDefaults({ added, after, word }: Comparison): ReturnType<typeof probes> {
  return added.flatMap((grant) =>
    grant.role === 'marker' && grant.owner !== undefined && grant.category === 'terminal'
      ? candidatesOf(
          {
            ...grant,
            role: 'rule',
            effect: 'allow',
            targets: [{ kind: 'shell', pieces: [`${grant.owner} `, ''] }],
          },
          word(),
          after.context,
        )
      : [],
  );
}
