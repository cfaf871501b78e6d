// What an audit says about the protections of one agent.
import { unique } from '../base/collections.ts';
import type { RecordedProtection } from '../agents/grantwatch/config.ts';
import { assess } from '../hazards/assess.ts';
import { describeAction } from '../model/action.ts';
import type { Grant } from '../model/grant.ts';
import { type Policy, hasGateHook } from '../model/policy.ts';
import type { Finding } from '../rules/results.ts';
import type { Observation } from '../rules/rule.ts';
import { samplesOf } from '../witness/samples.ts';
import { type Gap, type Standing, causeInFull } from './standing.ts';

/** A protection as it is recorded, with how it stands in each folder where the agent may start. */
export interface Outcome {
  protection: RecordedProtection;
  standings: Standing[];
}

const flagFor = ({ folder }: RecordedProtection): string => (folder ? '' : ' --user');

/** A guard is missing, so that something runs unasked which the agent's rules could stop. */
export function failureOf({ protection, standings }: Outcome): Observation | undefined {
  const standing = standings.find(({ failure }) => failure);
  if (!standing?.failure) return undefined;

  const { source, span, name, reason } = protection;
  const { witness } = standing.failure;
  const { agent, context, sources } = standing.ground.policy;
  // Then nothing runs, and `unreadable` says so.
  if (sources.some(({ problems }) => problems.some(({ outcome }) => outcome === 'stops'))) {
    return undefined;
  }

  const detail = `this runs without asking: ${describeAction(witness)} (${causeInFull(standing.failure)})`;
  const command = `run grantwatch protect${flagFor(protection)}, which adds the missing guards`;
  return {
    source,
    span,
    witness,
    risk: assess(witness, context).risk === 'high' ? 'high' : 'medium',
    title: `the protection ${name} does not hold in ${agent.name}`,
    detail: reason ? `${detail}. ${reason}` : detail,
    safer: standing.refusal ? `${standing.refusal} Then ${command}` : command,
  };
}

/** One note for all the gaps that no rule can close. It fails no run: CI sees nobody's gate. */
export function noteOn(outcomes: readonly Outcome[], policy: Policy): Observation | undefined {
  const gapOf = ({ standings }: Outcome): Gap | undefined =>
    standings.flatMap(({ gaps }) => gaps)[0];
  const open = outcomes.filter((outcome) => gapOf(outcome) && !failureOf(outcome));
  const [first] = open;
  const gap = first && gapOf(first);
  if (!gap) return undefined;

  const names = unique(open.map(({ protection }) => protection.name));
  return {
    source: first.protection.source,
    span: first.protection.span,
    witness: gap.witness,
    risk: 'safe',
    title: `${policy.agent.name} needs the gate for ${names.join(', ')}`,
    detail: `${gap.limit}. Without the gate, this runs unasked: ${describeAction(gap.witness)}`,
    safer: hasGateHook(policy)
      ? 'its hook is installed, and grantwatch gate status shows whether it is live'
      : `run grantwatch gate install${flagFor(first.protection)}, unless the gate is on already`,
  };
}

/**
 * Whether the finding only says that a guard of a protection can be walked around, or that it wins
 * over an allow. The first is in the note on its gaps, and the second is what it is for.
 */
export function isAboutGuards(finding: Finding, guards: ReadonlySet<Grant>): boolean {
  const { rule, risk, grant, policy, witness } = finding;
  if (rule !== 'ineffective-rule' || risk !== 'low' || !grant) return false;
  if (grant.role !== 'rule' || grant.dead) return false;
  if (grant.effect !== 'allow') return witness !== undefined && guards.has(grant);

  const samples = samplesOf(grant, 'anything', policy.context);
  const isBeaten = samples.every((sample) =>
    policy.decide(sample).because.some((each) => guards.has(each)),
  );
  return samples.length > 0 && isBeaten;
}
