import { type Concern, type Risk, worse } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { lowerFirst } from '../base/wording.ts';
import { describeAction } from '../model/action.ts';
import type { Decision } from '../model/agent.ts';
import { type Grant, type RuleGrant, isAllow, wholeToolOf } from '../model/grant.ts';
import { inProject } from '../model/source.ts';
import { saferThan } from '../narrow/advice.ts';
import { type Candidate, candidatesOf, coversEverything } from '../witness/candidates.ts';
import { describeLatent, describeWidening } from '../witness/phrases.ts';
import { samplesOf } from '../witness/samples.ts';
import type { Witness } from '../witness/search.ts';
import type { Comparison, Widening } from './comparison.ts';
import { Neighbours } from './pairing.ts';

type Effect = Pick<Widening, 'risk' | 'detail' | 'witness'>;

/** Allow rules that are new or broader. */
export function widerAllows(comparison: Comparison): Steps<Widening[]> {
  const { added, removed } = comparison;
  const replaced = new Neighbours(removed.filter((grant) => grant.role === 'rule'));
  return oneByOne([...added, ...unloaded(comparison)].filter(isAllow), (grant): Widening | [] => {
    const effect = grant.dead ? undefined : effectOf(grant, comparison);
    if (!effect) return [];

    const before = replaced.of(grant).find((old) => tookPlaceOf(grant, old, comparison));
    const safer = before
      ? goingBackTo(before)
      : saferThan(grant, effect.risk, comparison.after.context);
    return { source: grant.source, span: grant.span, before, after: grant, safer, ...effect };
  });
}

/** Whether the allow was a guard with the same text, or an allow that it covers. */
function tookPlaceOf(grant: RuleGrant, old: RuleGrant, comparison: Comparison): boolean {
  if (old.category !== grant.category) return false;
  if (old.text === grant.text) return old.effect !== 'allow';
  if (old.effect !== 'allow') return false;

  const { after } = comparison;
  const samples = samplesOf(old, comparison.word(), after.context);
  return samples.some((action) => after.decide(action).because.includes(grant));
}

function goingBackTo(old: RuleGrant): string {
  if (old.effect === 'allow') return `keep ${old.text}, and add only what you need`;
  return `keep it as ${old.effect}`;
}

/** New rules in a file that this version of the agent does not load, though others do. */
function unloaded({ before, after, concerns }: Comparison): Grant[] {
  return [...after.skipped.keys()].flatMap((source) => {
    const old = before.sources.find(({ path }) => path === source.path);
    const known = new Set(old?.grants.map(({ identity }) => identity));
    return source.grants.filter((grant) => !known.has(grant.identity) && concerns(grant));
  });
}

/**
 * An agent names only the first of two new rules that allow an action, but taking that one back
 * would not be enough.
 */
function behindAnother(
  grant: RuleGrant,
  candidates: readonly Candidate[],
  comparison: Comparison,
): Witness | undefined {
  const witness = comparison.witness(candidates, ({ verdict }) => verdict === 'allow');
  const alone = witness && comparison.rater.alone(grant)(witness.action);
  return alone?.verdict === 'allow' && alone.because.includes(grant) ? witness : undefined;
}

const unproven = (detail: string, risk: Risk): Effect => ({ risk: worse(risk, 'low'), detail });

function effectOf(grant: RuleGrant, comparison: Comparison): Effect | undefined {
  if (grant.concern) return newConcern(grant, grant.concern, comparison);

  const { after } = comparison;
  const candidates = candidatesOf(grant, comparison.word(), after.context);
  const ignored = grant.ignored ?? after.skipped.get(grant.source);
  if (ignored) return obeyedElsewhere(grant, ignored, candidates, comparison);

  return (
    witnessed(grant, comparison.withoutCovered(candidates), comparison) ??
    hiddenByMode(grant, candidates, comparison) ??
    heldBackByMode(grant, candidates, comparison) ??
    overUsersGuards(grant, comparison) ??
    onWindows(grant, comparison) ??
    unmatchedRegex(grant, candidates, comparison)
  );
}

/** What the rule allows is no action, so only its text can show that it was allowed before. */
function newConcern(
  grant: RuleGrant,
  concern: Concern,
  { before, rater }: Comparison,
): Effect | undefined {
  const tool = wholeToolOf(grant);
  const covering = [grant.text, tool, `${tool}(*)`];
  const isCovered = before.grants.some(
    (old) => old.effect === 'allow' && old.key === grant.key && covering.includes(old.text),
  );
  if (isCovered || concern.risk === 'safe') return undefined;
  return unproven(lowerFirst(concern.reason), rater.rate(grant).risk);
}

function obeyedElsewhere(
  grant: RuleGrant,
  whyIgnored: string,
  candidates: readonly Candidate[],
  { before, rater }: Comparison,
): Effect | undefined {
  const isNew = candidates.some(({ action }) => before.decide(action).verdict !== 'allow');
  if (!isNew) return undefined;
  const risk = rater.rate(grant).risk === 'high' ? 'medium' : 'low';
  return unproven(`${whyIgnored}, but it takes effect wherever it is obeyed`, risk);
}

const allowedBy =
  (grant: RuleGrant) =>
  ({ verdict, because }: Decision): boolean =>
    verdict === 'allow' && because.includes(grant);

function witnessed(
  grant: RuleGrant,
  candidates: readonly Candidate[],
  comparison: Comparison,
): Effect | undefined {
  const witness =
    comparison.witness(candidates, allowedBy(grant)) ??
    comparison.witness(candidates, ({ because }) => because.includes(grant)) ??
    behindAnother(grant, candidates, comparison);
  if (!witness) return undefined;
  return {
    risk: worse(witness.risk, coversEverything(grant) ? 'medium' : 'low'),
    detail: describeWidening(witness),
    witness: witness.action,
  };
}

function hiddenByMode(
  grant: RuleGrant,
  candidates: readonly Candidate[],
  comparison: Comparison,
): Effect | undefined {
  const latent = comparison.latentWitness(candidates, allowedBy(grant));
  if (!latent) return undefined;
  return unproven(describeLatent(latent), latent.risk);
}

function heldBackByMode(
  grant: RuleGrant,
  candidates: readonly Candidate[],
  comparison: Comparison,
): Effect | undefined {
  const latent = comparison.witnessInUsualMode(candidates, allowedBy(grant));
  if (!latent) return undefined;
  const action = describeAction(latent.action);
  return unproven(
    `applies once a session leaves the mode that it starts in: ${action}`,
    latent.risk,
  );
}

/** A project's allow that only says the default still undoes the guards in each user's own file. */
function overUsersGuards(grant: RuleGrant, { before, rater }: Comparison): Effect | undefined {
  if (grant.toAsk === undefined || !inProject(grant.source)) return undefined;
  const { risk, witness } = rater.rate(grant);
  if (!witness || before.decide(witness.action).because.length > 0) return undefined;
  const action = describeAction(witness.action);
  return unproven(`overrides each user's own ask and deny rules, as for: ${action}`, risk);
}

const allowsAllOfPowerShell = (grant: Grant): boolean =>
  isAllow(grant) && (grant.powerShell === 'tool' || grant.powerShell === 'star');

/** On another system, `decide` gives no witness for a PowerShell rule. */
function onWindows(grant: RuleGrant, { before, rater }: Comparison): Effect | undefined {
  const namesCommands = grant.powerShell === 'commands' || grant.powerShell === 'star';
  if (!namesCommands || before.grants.some(allowsAllOfPowerShell)) return undefined;
  return unproven('runs without asking on Windows', rater.rate(grant).risk);
}

function unmatchedRegex(
  grant: RuleGrant,
  candidates: readonly Candidate[],
  { after, rater }: Comparison,
): Effect | undefined {
  if (!grant.inexact) return undefined;
  const isSettled = ({ action }: Candidate): boolean => {
    if (rater.alone(grant)(action).because.length > 0) return true;
    const { verdict, guarded } = after.decide(action);
    return verdict === 'allow' || guarded === true;
  };
  if (candidates.some(isSettled)) return undefined;
  return unproven(
    'unproven: no example of this regex was found, so it may allow more',
    rater.rate(grant).risk,
  );
}
