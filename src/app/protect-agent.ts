// Plans the guards of all the protections in one agent.
import type { RecordedProtection } from '../core/agents/grantwatch/config.ts';
import { unique } from '../core/base/collections.ts';
import type { Steps } from '../core/base/steps.ts';
import { type Fix, checking } from '../core/fixes/fix.ts';
import { Refusal } from '../core/fixes/splice.ts';
import type { Agent, Context } from '../core/model/agent.ts';
import { shownPath } from '../core/model/located.ts';
import type { Policy } from '../core/model/policy.ts';
import type { GuardScope } from '../core/model/protector.ts';
import type { Source } from '../core/model/source.ts';
import { policyAt } from '../core/model/subjects.ts';
import { groundOf, policiesOf } from '../core/protect/coverage.ts';
import { sideEffectsOf } from '../core/protect/side-effects.ts';
import { type Standing, standingOf } from '../core/protect/standing.ts';
import { type MaskedAction, maskAction } from '../core/rules/results.ts';

export interface AgentOrder {
  agent: Agent;
  protections: readonly RecordedProtection[];
  scope: GuardScope;
  context: Context;
}

export interface AgentPlan {
  agent: Agent;
  /** Each protection on top of the guards of those before it. */
  planned: Standing[];
  /** With all the guards, since those of one protection can close a gap of another. */
  final: Standing[];
  fixes: Fix[];
  sideEffects: { agent: Agent; action: MaskedAction; now: string }[];
  refusals: string[];
}

/** What is planned so far. */
interface Draft {
  standings: Standing[];
  /** All the sources, with the edits. */
  guarded: readonly Source[];
}

export function* planAgent(order: AgentOrder, sources: readonly Source[]): Steps<AgentPlan> {
  const { agent, protections, context } = order;
  const draft = yield* guardAll(order, sources);
  const { standings: planned, guarded } = draft;
  const refusals = unique(planned.flatMap(({ refusal }) => refusal ?? []));
  const unchanged = { agent, planned, final: planned, fixes: [], sideEffects: [], refusals };

  let fixes: Fix[];
  try {
    fixes = yield* fixesOf(draft, order);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const final = yield* standingsAsTheyAre(order, sources);
    return { ...unchanged, planned: final, final, refusals: [...refusals, error.message] };
  }
  if (fixes.length === 0) return unchanged;

  const [before, after] = [policyAt(agent, sources, context), policyAt(agent, guarded, context)];
  const sideEffects = sideEffectsOf(before, after, protections).map(({ action, now }) => ({
    agent,
    action: maskAction(action),
    now,
  }));
  const final = (yield* guardAll(order, guarded)).standings;
  return { agent, planned, final, fixes, sideEffects, refusals };
}

/** For an agent that gets no guards, so that what they would have stopped is a gap. */
function* standingsAsTheyAre(order: AgentOrder, sources: readonly Source[]): Steps<Standing[]> {
  const { agent, protections, context } = order;
  const standings: Standing[] = [];
  for (const policy of policiesOf(agent, sources, context)) {
    for (const protection of protections) {
      const standing = yield* standingOf(groundOf(protection, policy, context), context);
      const { failure, gaps } = standing;
      standings.push({
        ...standing,
        guarding: undefined,
        loading: undefined,
        gaps: failure ? [failure, ...gaps] : gaps,
      });
    }
  }
  return standings;
}

const withFile = (sources: readonly Source[], file: Source): Source[] => [
  ...sources.filter(({ path }) => path !== file.path),
  file,
];

/** Each protection in turn, on top of the guards of those before it. */
function* guardAll(order: AgentOrder, sources: readonly Source[]): Steps<Draft> {
  const { agent, protections, context } = order;
  const standings: Standing[] = [];
  let guarded = sources;
  for (const { context: where } of policiesOf(agent, sources, context)) {
    for (const protection of protections) {
      const policy = policyAt(agent, guarded, where);
      const standing = yield* standingOf(groundOf(protection, policy, context), context);
      standings.push(standing);
      if (standing.guarding) guarded = withFile(guarded, standing.guarding.after);
      if (standing.loading) guarded = withFile(guarded, standing.loading.after);
    }
  }
  return { standings, guarded };
}

function* fixesOf({ standings, guarded }: Draft, order: AgentOrder): Steps<Fix[]> {
  const { agent, context } = order;
  const fixes: Fix[] = [];
  for (const { ground, guarding } of standings) {
    const after = guarded.find(({ path }) => path === guarding?.before.path);
    if (!guarding || !after || fixes.some(({ source }) => source.path === after.path)) continue;
    fixes.push(yield* fixOf(ground.policy, guarding.before, after, context));
  }
  for (const { ground, loading } of standings) {
    if (!loading) continue;
    const unloaded = policyAt(agent, withFile(guarded, loading.before), ground.policy.context);
    fixes.push(yield* fixOf(unloaded, loading.before, loading.after, context));
  }
  return fixes;
}

/** Drift has the last word, as for every edit. */
function* fixOf(policy: Policy, before: Source, after: Source, context: Context): Steps<Fix> {
  const fix = yield* checking(policy, before, after);
  const [loosened] = fix.loosens;
  if (!loosened) return fix;
  throw new Refusal(
    `${policy.agent.name} gets no guards, since ${shownPath(after, context)} would widen: ${loosened}`,
  );
}
