// The table of protection by agent, and the notes below it.
import type { RecordedProtection } from '../core/agents/grantwatch/config.ts';
import { agents as allAgents } from '../core/agents/index.ts';
import { protectorOf } from '../core/agents/protectors.ts';
import { groupBy, unique } from '../core/base/collections.ts';
import type { Agent, Context } from '../core/model/agent.ts';
import { shownPath } from '../core/model/located.ts';
import { hasGateHook } from '../core/model/policy.ts';
import { type Source, isUnknown } from '../core/model/source.ts';
import { policyAt } from '../core/model/subjects.ts';
import { isProtectable } from '../core/protect/coverage.ts';
import type { Guarding } from '../core/protect/guards.ts';
import {
  type Gap,
  type Standing,
  causeInFull,
  guardsAtWork,
  isInDoubt,
} from '../core/protect/standing.ts';
import { type MaskedAction, maskAction } from '../core/rules/results.ts';
import { type Masked, mask } from '../core/secrets/mask.ts';
import type { AgentPlan } from './protect-agent.ts';
import { whyUnread } from './unread.ts';

export interface ShownGap {
  witness: MaskedAction;
  /** What lets it run. */
  cause: Masked;
  /** Why the agent's guards do not stop it. */
  limit: string;
  /** Both in one sentence, with the file of the grant. */
  reason: Masked;
}

export interface AddedGuard {
  /** As reports show it. */
  path: string;
  effect: string;
  text: Masked;
}

/** One protection in one agent. */
export interface Cell {
  agent: Agent;
  /** Once the plan is applied: by the agent's own rules, or only with the gate. */
  held: 'rules' | 'gate';
  /** A file of the agent's cannot be read or take guards, so its rules cannot be said to hold. */
  isUnknown: boolean;
  /** The agent's files call the gate. Only `gate status` shows whether that works. */
  hasGate: boolean;
  /** Guards of the agent's own stop some of it, at least. */
  hasGuards: boolean;
  /** It is to be refused, and this agent's rules can only ask. */
  onlyAsks: boolean;
  added: AddedGuard[];
  /** What runs unasked until the plan is applied. */
  failure?: ShownGap;
  /** What runs unasked even then, unless the gate is on. */
  gaps: ShownGap[];
}

export interface Row {
  name: string;
  /** Its entries in the settings. There is at least one. */
  entries: RecordedProtection[];
  verdict: 'ask' | 'deny';
  cells: Cell[];
}

export function rowsOf(
  protections: readonly RecordedProtection[],
  plans: readonly AgentPlan[],
  context: Context,
): Row[] {
  return [...groupBy(protections, ({ name }) => name)].map(([name, entries]) => {
    const verdict = entries.some((entry) => entry.verdict === 'deny') ? 'deny' : 'ask';
    const isIn = ({ ground }: Standing): boolean => ground.protection.name === name;
    const cells = plans.map(({ agent, planned, final }) =>
      cellOf(agent, planned.filter(isIn), final.filter(isIn), context),
    );
    return { name, entries, verdict, cells };
  });
}

export function notesOn(
  covered: readonly Agent[],
  sources: readonly Source[],
  context: Context,
): string[] {
  const namesOf = (some: readonly Agent[]): string => some.map(({ name }) => name).join(', ');
  const absent = allAgents.filter((agent) => isProtectable(agent) && !covered.includes(agent));
  const beyond = unique(sources.map(({ agent }) => agent)).filter(
    (agent) => allAgents.includes(agent) && !isProtectable(agent),
  );

  const notes = covered.flatMap(
    (agent) => protectorOf(agent)?.proviso?.(policyAt(agent, sources, context)) ?? [],
  );
  const unread = sources.filter((source) => isUnknown(source) && covered.includes(source.agent));
  notes.push(...unread.map((source) => mask(whyUnread(source, context))));
  if (absent.length > 0) {
    notes.push(`Not in use here, so left out: ${namesOf(absent)}. --agent adds one.`);
  }
  if (beyond.length > 0) {
    notes.push(`Not protected, since we have no guards and no gate there: ${namesOf(beyond)}.`);
  }
  return notes;
}

function cellOf(
  agent: Agent,
  planned: readonly Standing[],
  final: readonly Standing[],
  context: Context,
): Cell {
  const gaps = final.flatMap((standing) => [
    ...standing.gaps,
    ...(standing.guarding && standing.failure ? [standing.failure] : []),
  ]);
  const failure = planned.find((standing) => standing.failure)?.failure;
  return {
    agent,
    held: gaps.length > 0 || final.some(isInDoubt) ? 'gate' : 'rules',
    isUnknown: final.some(isInDoubt),
    hasGate: final.some(({ ground }) => hasGateHook(ground.policy)),
    hasGuards: final.some((standing) => guardsAtWork(standing).length > 0),
    onlyAsks: final.some(({ ground }) => ground.protection.verdict !== ground.verdict),
    added: planned
      .flatMap(({ guarding, loading }) => [guarding, loading])
      .flatMap((edit) => (edit ? addedBy(edit, context) : [])),
    failure: failure && shown(failure),
    gaps: gaps.map(shown),
  };
}

const shown = (gap: Gap): ShownGap => ({
  witness: maskAction(gap.witness),
  cause: mask(gap.cause),
  limit: gap.limit,
  reason: mask(`${causeInFull(gap)}, and ${gap.limit}`),
});

function addedBy({ before, after }: Guarding, context: Context): AddedGuard[] {
  const old = new Set(before.grants.map(({ effect, identity }) => `${effect} ${identity}`));
  return after.grants
    .filter(
      ({ role, effect, identity }) =>
        ['rule', 'entry'].includes(role) && !old.has(`${effect} ${identity}`),
    )
    .map(({ effect, text }) => ({ path: shownPath(after, context), effect, text: mask(text) }));
}
