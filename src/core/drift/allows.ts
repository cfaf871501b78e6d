import { type Risk, worse } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { lowerFirst } from '../base/wording.ts';
import type { Decision } from '../model/agent.ts';
import { type Grant, type RuleGrant, isAllow } from '../model/grant.ts';
import {
  type Candidate,
  candidatesOf,
  coversEverything,
  samplesOf,
} from '../witness/candidates.ts';
import { describeWidening, describeWitness, saferThan } from '../witness/phrases.ts';
import type { Witness } from '../witness/search.ts';
import type { Comparison, Widening } from './comparison.ts';
import { Neighbours } from './pairing.ts';

type Effect = Pick<Widening, 'risk' | 'detail' | 'witness'>;

/** Allow rules that are new or broader. */
export function widerAllows(comparison: Comparison): Steps<Widening[]> {
  const { after, added, removed } = comparison;
  const replaced = new Neighbours(removed.filter((grant) => grant.role === 'rule'));
  return oneByOne([...added, ...unloaded(comparison)].filter(isAllow), (grant): Widening | [] => {
    const effect = grant.dead ? undefined : effectOf(grant, comparison);
    if (!effect) return [];
    const covers = (old: RuleGrant): boolean =>
      samplesOf(old, comparison.word(), after.context).some((action) =>
        after.decide(action).because.includes(grant),
      );
    const before = replaced
      .of(grant)
      .find(
        (old) =>
          old.category === grant.category &&
          ((old.text === grant.text && old.effect !== 'allow') ||
            (old.text !== grant.text && old.effect === 'allow' && covers(old))),
      );
    const safer = !before
      ? saferThan(grant)
      : before.effect === 'allow'
        ? `keep ${before.text}, and add only what you need`
        : `keep it as ${before.effect}`;
    return { source: grant.source, span: grant.span, before, after: grant, safer, ...effect };
  });
}

/** New rules in a file that this version of the agent does not load, though others do. */
function unloaded({ before, after, concerns }: Comparison): Grant[] {
  return [...after.skipped.keys()].flatMap((source) => {
    const old = before.sources.find(({ path }) => path === source.path);
    const known = new Set(old?.grants.map(({ identity }) => identity));
    return source.grants.filter((grant) => !known.has(grant.identity) && concerns(grant));
  });
}

/** An agent names only the first of two new rules that allow an action, but taking that one back would not be enough. */
function behindAnother(
  grant: RuleGrant,
  candidates: readonly Candidate[],
  comparison: Comparison,
): Witness | undefined {
  const witness = comparison.witness(candidates, ({ verdict }) => verdict === 'allow');
  const alone = witness && comparison.rater.alone(grant)(witness.action);
  return alone?.verdict === 'allow' && alone.because.includes(grant) ? witness : undefined;
}

function effectOf(grant: RuleGrant, comparison: Comparison): Effect | undefined {
  const { before, after, rater } = comparison;
  const unproven = (detail: string, risk: Risk = rater.rate(grant).risk): Effect => ({
    risk: worse(risk, 'low'),
    detail,
  });
  if (grant.concern) {
    const tool = grant.text.replace(/\(.*/s, '');
    const covered = before.grants.some(
      (old) =>
        old.effect === 'allow' &&
        old.key === grant.key &&
        [grant.text, tool, `${tool}(*)`].includes(old.text),
    );
    return covered || grant.concern.risk === 'safe'
      ? undefined
      : unproven(lowerFirst(grant.concern.reason));
  }

  const candidates = candidatesOf(grant, comparison.word(), after.context);
  const ignored = grant.ignored ?? after.skipped.get(grant.source);
  if (ignored) {
    const isNew = candidates.some(({ action }) => before.decide(action).verdict !== 'allow');
    return isNew
      ? unproven(
          `${ignored}, but it takes effect wherever it is obeyed`,
          rater.rate(grant).risk === 'high' ? 'medium' : 'low',
        )
      : undefined;
  }

  const isCause = ({ verdict, because }: Decision): boolean =>
    verdict === 'allow' && because.includes(grant);
  const witness =
    comparison.witness(candidates, isCause) ??
    comparison.witness(candidates, ({ because }) => because.includes(grant)) ??
    behindAnother(grant, candidates, comparison);
  if (witness) {
    return {
      risk: worse(witness.risk, coversEverything(grant) ? 'medium' : 'low'),
      detail: describeWidening(witness),
      witness: witness.action,
    };
  }
  const latent = comparison.latentWitness(candidates, isCause);
  if (latent) {
    return unproven(
      `changes nothing while prompts are off; with them on, it ${describeWitness(latent, false).replace(/^allowed/, 'is allowed')}`,
      latent.risk,
    );
  }
  if (
    grant.text.startsWith('PowerShell(') &&
    !before.grants.some(
      ({ text, effect }) => effect === 'allow' && /^PowerShell(\(\*\))?$/.test(text),
    )
  ) {
    return unproven('runs without asking on Windows');
  }
  const neverMatched =
    grant.inexact &&
    !candidates.some(
      ({ action }) =>
        rater.alone(grant)(action).because.length > 0 ||
        after.decide(action).verdict === 'allow' ||
        after.decide(action).guarded,
    );
  return neverMatched
    ? unproven('unproven: no example of this regex was found, so it may allow more')
    : undefined;
}
