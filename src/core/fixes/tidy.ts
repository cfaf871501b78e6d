import { memoize } from '../base/memo.ts';
import { type Action, describeAction } from '../model/action.ts';
import type { Decide } from '../model/agent.ts';
import { type Grant, type RuleGrant, isAllow, isExact, isGuardRule } from '../model/grant.ts';
import { type Policy, masksRules, weightOf } from '../model/policy.ts';
import { type Source, grantsFor, isDatabase } from '../model/source.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import { parseScript } from '../shell/parse.ts';
import { freshWord, samplesOf } from '../witness/samples.ts';
import { occasionOf } from './one-off.ts';
import { isRevocable } from './revoke.ts';

export interface Clutter {
  grant: RuleGrant;
  reason: Masked;
  /** The allow that makes it needless. */
  cover?: Grant;
}

/** The allow rules of a source that others cover, that never match, or that are one-off. */
export function clutterIn(source: Source, policy: Policy): Clutter[] {
  if (!policy.loads(source) || isDatabase(source)) return [];
  const allows = grantsFor(policy.agent, source).filter(
    (grant): grant is RuleGrant => isAllow(grant) && isRevocable(grant),
  );

  const found = new Map<Grant, Clutter>();
  for (const grant of allows) {
    const reason = whyUseless(grant);
    if (reason) found.set(grant, { grant, reason: mask(reason) });
  }

  const decideAs = memoize((persona: string) =>
    decideWithEveryCause(policy.as(persona || undefined)),
  );
  const word = freshWord(policy.grants);
  // From the end, so that of two rules that cover each other, the first stays.
  for (const grant of allows.reverse()) {
    if (found.has(grant) || grant.inexact) continue;
    const stays = (other: Grant): boolean => !found.has(other) && canStandInFor(other, grant);
    const decide = decideAs(grant.persona ?? '');
    const cover = coverOf(samplesOf(grant, word, policy.context), decide, stays);
    if (cover) found.set(grant, coveredBy(cover, grant));
  }
  return [...found.values()].sort((a, b) => a.grant.span.start - b.grant.span.start);
}

function whyUseless(grant: RuleGrant): string | undefined {
  if (grant.dead) return `never matches: ${grant.dead}`;
  const occasion = occasionOf(grant);
  return occasion && `one-off: ${occasion}`;
}

/** An agent that finds an exact rule looks no further. This names the wider rules too. */
function decideWithEveryCause({ agent, grants, context }: Policy): Decide {
  const isOneAction = (grant: Grant): boolean =>
    isAllow(grant) && grant.targets.length === 1 && isExact(grant);
  const prompting = grants.filter((grant) => !masksRules(grant));
  const wider = prompting.filter((grant) => !isOneAction(grant));

  const withAll = agent.compile(prompting, context);
  const withWider = agent.compile(wider, context);
  return (action) => {
    const decision = withAll(action);
    return { ...decision, because: [...decision.because, ...withWider(action).because] };
  };
}

function canStandInFor(other: Grant, grant: RuleGrant): boolean {
  // A rule for a whole command line does not cover the same command as a part of another line.
  if (other === grant || other.node.get('matchCommandLine')?.value) return false;
  if (other.persona !== grant.persona) return false;
  if (other.source === grant.source) return true;
  // A rule that the team shares is not covered by one that only this user has.
  return grant.source.scope === 'local' && weightOf(other.source) < weightOf(grant.source);
}

/** The rule that decides the first sample, if rules that stay decide all the samples alike. */
function coverOf(
  samples: readonly Action[],
  decide: Decide,
  stays: (other: Grant) => boolean,
): Grant | undefined {
  const covers = samples.map((sample) => {
    const { verdict, because } = decide(sample);
    const agrees = verdict === 'allow' ? isAllow : isGuardRule;
    return because.find((other) => agrees(other) && stays(other));
  });

  const [first] = covers;
  if (!first || !samples.every(isSimple)) return undefined;
  return covers.every((other) => other?.effect === first.effect) ? first : undefined;
}

const isSimple = (action: Action): boolean =>
  action.kind !== 'shell' || parseScript(describeAction(action)).commands.length === 1;

function coveredBy(cover: Grant, grant: RuleGrant): Clutter {
  if (cover.effect === 'allow') return { grant, reason: mask(`covered by ${cover.text}`), cover };
  return { grant, reason: mask(`never applies, because of ${cover.effect} ${cover.text}`) };
}
