// Changes that loosen something other than what they name: a rule that outranks a guard, a new
// order, a list that replaces another.
import { worse, worstFirst } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { type Decision, looseness } from '../model/agent.ts';
import { type Grant, type RuleGrant, isGuardRule } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Candidate, candidatesOf } from '../witness/candidates.ts';
import { describeWitness } from '../witness/phrases.ts';
import type { Witness } from '../witness/search.ts';
import type { Comparison, Widening } from './comparison.ts';
import { probes } from './probes.ts';

/** The grants whose effects are accounted for. */
type Explained = ReadonlySet<Grant | undefined>;

const isRule = (grant: Grant): grant is RuleGrant => grant.role === 'rule';

export function* sideEffects(
  comparison: Comparison,
  known: readonly Widening[],
): Steps<Widening[]> {
  // A looser switch can account for any looser decision.
  if (known.some(({ before, after }) => (after ?? before)?.role === 'switch')) return [];
  const changes = [...comparison.added, ...comparison.removed];
  if (changes.length === 0 && !isReordered(comparison)) return [];

  const switches = changes.filter(({ role }) => role === 'switch');
  const explained = new Set([
    ...known.flatMap(({ before, after }) => [before, after]),
    ...switches,
  ]);
  const isUnexplained = ({ because }: Decision): boolean =>
    !because.some((grant) => explained.has(grant));

  const tried = yield* actionsToTry(comparison, explained);
  const loosened = yield* oneByOne(tried, (candidate) => {
    const then = comparison.before.decide(candidate.action);
    if (!isUnexplained(then)) return [];
    const now = comparison.after.decide(candidate.action);
    return looseness(now) > looseness(then) ? [candidate] : [];
  });

  let witness = comparison.witness(
    loosened,
    (now) => now.verdict === 'allow' && isUnexplained(now),
  );
  // A refusal that turns into a question counts only where no switch can be the cause.
  if (!witness && switches.length === 0) witness = comparison.witness(loosened, isUnexplained);
  if (!witness) return [];

  const culprit = culpritOf(witness, comparison);
  return culprit ? [wideningOf(culprit, witness, comparison)] : [];
}

function isReordered({ before, after }: Comparison): boolean {
  const order = ({ grants }: Policy): string =>
    grants
      .filter(isRule)
      .map(({ identity }) => identity)
      .join();
  return !after.agent.additive && order(before) !== order(after);
}

/** Worst first. */
function* actionsToTry(comparison: Comparison, explained: Explained): Steps<Candidate[]> {
  const { agent, context } = comparison.after;
  const general = agent.additive ? [] : probes(context);
  const named = yield* oneByOne(suspectRules(comparison, explained), (grant) =>
    candidatesOf(grant, comparison.word(), context),
  );
  return [...general, ...named, ...liftedDefaults(comparison)].sort(worstFirst);
}

function suspectRules(comparison: Comparison, explained: Explained): RuleGrant[] {
  const { after, added, removed } = comparison;
  if (after.agent.additive) return added.filter(isGuardRule);
  return [...after.grants, ...removed]
    .filter(isRule)
    .filter((grant) => !explained.has(grant) && !comparison.wentWithServer(grant));
}

/** A key whose rule is taken away, such as `"rm": null`, names what a built-in guard held. */
function liftedDefaults({ added, after, word }: Comparison): Candidate[] {
  return added.flatMap((grant) => {
    const { role, owner, category } = grant;
    if (role !== 'marker' || owner === undefined || category !== 'terminal') return [];
    const asAllow: RuleGrant = {
      ...grant,
      role: 'rule',
      effect: 'allow',
      targets: [{ kind: 'shell', pieces: [`${owner} `, ''] }],
    };
    return candidatesOf(asAllow, word(), after.context);
  });
}

/** The grant to blame: a changed one that a decision cites, else the likeliest of the rest. */
function culpritOf({ then, now }: Witness, { added, removed }: Comparison): Grant | undefined {
  const citedNew = added.find((grant) => now.because.includes(grant));
  const citedGone = removed.find((grant) => then.because.includes(grant));
  const newMarker = added.find(({ role }) => role === 'marker');
  const anyChanged = added[0] ?? removed[0];
  const anyCited = now.because[0] ?? then.because[0];
  return citedNew ?? citedGone ?? newMarker ?? anyChanged ?? anyCited;
}

function wideningOf(culprit: Grant, witness: Witness, comparison: Comparison): Widening {
  const isGone = comparison.removed.includes(culprit);
  const { source, span } = isGone ? comparison.spotOf(culprit) : culprit;
  const { verdict } = witness.now;
  const lead = verdict === 'ask' ? 'as a side effect, this' : 'as a side effect,';
  return {
    source,
    span,
    risk: verdict === 'allow' ? worse(witness.risk, 'low') : 'low',
    detail: `${lead} ${describeWitness(witness, true)}`,
    witness: witness.action,
    ...(isGone ? { before: culprit } : { after: culprit }),
    safer: 'undo the change, or add a guard for this',
  };
}
