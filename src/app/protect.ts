// Records protections, and writes each agent's own guards for them. A door gets a plan, shows it,
// and has it applied once the user agrees. With no names, the plan tells how things stand.
import { type RecordedProtection, configIn } from '../core/agents/grantwatch/config.ts';
import { CONFIG_PATH } from '../core/agents/grantwatch/profile.ts';
import { agents as allAgents } from '../core/agents/index.ts';
import { Locations } from '../core/agents/locations.ts';
import { protectorOf } from '../core/agents/protectors.ts';
import { contextOf } from '../core/audit/configs.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { sourcesInView } from '../core/audit/protections.ts';
import { groupBy, unique } from '../core/base/collections.ts';
import type { Steps } from '../core/base/steps.ts';
import { didYouMean } from '../core/base/wording.ts';
import { type Fix, checking } from '../core/fixes/fix.ts';
import { Refusal } from '../core/fixes/splice.ts';
import { BUILT_IN_NAMES } from '../core/hazards/protection-groups.ts';
import { machineOf } from '../core/model/action.ts';
import type { Agent, Context } from '../core/model/agent.ts';
import { shownPath } from '../core/model/located.ts';
import type { GuardScope } from '../core/model/protector.ts';
import { type Source, isUnknown, readSource } from '../core/model/source.ts';
import { policiesInUse, policyAt } from '../core/model/subjects.ts';
import { groundOf, isProtectable, policiesOf } from '../core/protect/coverage.ts';
import { withProtections } from '../core/protect/recording.ts';
import { sideEffectsOf } from '../core/protect/side-effects.ts';
import {
  type Gap,
  type Standing,
  causeInFull,
  guardsAtWork,
  standingOf,
} from '../core/protect/standing.ts';
import { type MaskedAction, maskAction } from '../core/rules/results.ts';
import { type Masked, mask } from '../core/secrets/mask.ts';
import { agentsInUse } from '../gate/install/install.ts';
import { UserError } from '../workspace/errors.ts';
import type { Project } from '../workspace/project.ts';
import { prepareWrites } from '../workspace/write-fix.ts';
import { checkSettings, whyUnread } from './unread.ts';

export interface ProtectOptions {
  /** The protections to record. Those that are recorded already count too. */
  names?: readonly string[];
  /** By default, the project. */
  scope?: GuardScope;
  /** Have the named ones refused, and not asked about. With no names, all that are recorded. */
  refuse?: boolean;
  /** The ids of the agents to cover besides those that have a source here. */
  agents?: readonly string[];
}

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
  /** A file of the agent's cannot be read, so its rules cannot be said to hold. */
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

export interface ProtectPlan {
  scope: GuardScope;
  /** The table: protection by agent. */
  rows: Row[];
  agents: Agent[];
  /** The new text of each file that changes, our own settings first. None loosens anything. */
  fixes: Fix[];
  /** Harmless work that the new guards stop too. */
  sideEffects: { agent: Agent; action: MaskedAction; now: string }[];
  /** Why an agent's guards cannot be written. */
  refusals: Masked[];
  /** What the table leaves out, or takes for granted. */
  notes: string[];
}

type Input = Pick<AuditInput, 'context' | 'sources' | 'settings'>;

/** The agents that are in use on this machine, if only by a folder of their own. */
export const agentsToProtect = (project: Project): string[] => agentsInUse(project);

export function* planProtect(input: Input, options: ProtectOptions = {}): Steps<ProtectPlan> {
  const { scope = 'project' } = options;
  const context = contextOf(input);
  const config = configOf(scope, input);
  const recorded = withProtections(config, namesToRecord(config, options), options.refuse === true);
  const { protections } = configIn(recorded);

  const sources = sourcesInView(input);
  const agents = agentsToCover(sources, context, options.agents ?? []);
  const plan: ProtectPlan = {
    scope,
    rows: [],
    agents,
    fixes: [],
    sideEffects: [],
    refusals: [],
    notes: notesOn(agents, sources, context),
  };
  if (recorded.text !== config.text) {
    plan.fixes.push({ source: config, text: recorded.text, loosens: [] });
  }

  const planned: Standing[] = [];
  const final: Standing[] = [];
  for (const agent of agents) {
    const outcome = yield* planAgent(agent, protections, sources, context, plan);
    planned.push(...outcome.planned);
    final.push(...outcome.final);
  }

  plan.rows = [...groupBy(protections, ({ name }) => name)].map(([name, entries]) => {
    const verdict = entries.some((entry) => entry.verdict === 'deny') ? 'deny' : 'ask';
    const cells = agents.map((agent) => {
      const isIn = ({ ground }: Standing): boolean =>
        ground.protection.name === name && ground.policy.agent === agent;
      return cellOf(agent, planned.filter(isIn), final.filter(isIn), context);
    });
    return { name, entries, verdict, cells };
  });
  return plan;
}

/** Writes all of the files, or none. */
export function applyProtect({ fixes }: ProtectPlan): void {
  const write = prepareWrites(fixes);
  write();
}

/** Empty where there is none yet. */
function configOf(scope: GuardScope, { context, sources }: Input): Source {
  checkSettings({ sources: [...sources], place: context });
  const path = `${scope === 'user' ? context.home : context.folder}/${CONFIG_PATH}`;
  const existing = sources.find((source) => source.path === path);
  const placed = existing ?? new Locations(machineOf(context)).identify(context.folder, path);
  if (placed?.scope !== scope) throw new UserError('The home folder is no project. Use --user.');
  if (existing?.problems.length) throw new UserError(whyUnread(existing, context));
  return existing ?? readSource({ ...placed, text: '' });
}

function namesToRecord(config: Source, { names = [] }: ProtectOptions): readonly string[] {
  const recorded = configIn(config).protections.map(({ name }) => name);
  const known = unique([...BUILT_IN_NAMES, ...recorded]);
  const stranger = names.find((name) => !known.includes(name));
  if (stranger === undefined) return names.length > 0 ? names : recorded;

  const hint = didYouMean(stranger, known) || ` Define one of your own in ${CONFIG_PATH}.`;
  throw new UserError(
    `There is no protection "${stranger}". There are ${known.join(', ')}.${hint}`,
  );
}

/** Where no agent shows, any may come. */
function agentsToCover(
  sources: readonly Source[],
  context: Context,
  more: readonly string[],
): Agent[] {
  const possible = allAgents.filter(isProtectable);
  const inUse = policiesInUse(possible, sources, context).map(({ agent }) => agent.id);
  const chosen = possible.filter(({ id }) => inUse.includes(id) || more.includes(id));
  return chosen.length > 0 ? chosen : possible;
}

function notesOn(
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

/** The table goes by `final`, since the guards of one protection can close a gap of another. */
function* planAgent(
  agent: Agent,
  protections: readonly RecordedProtection[],
  sources: readonly Source[],
  context: Context,
  plan: ProtectPlan,
): Steps<{ planned: Standing[]; final: Standing[] }> {
  const { standings: planned, guarded } = yield* guardAll(agent, protections, sources, context);
  const refusals = planned.flatMap(({ refusal }) => refusal ?? []);
  plan.refusals.push(...unique(refusals).map(mask));
  if (!planned.some(({ guarding }) => guarding)) return { planned, final: planned };

  plan.fixes.push(...(yield* fixesOf(planned, guarded, context)));
  const [before, after] = [policyAt(agent, sources, context), policyAt(agent, guarded, context)];
  for (const { action, now } of sideEffectsOf(before, after, protections)) {
    plan.sideEffects.push({ agent, action: maskAction(action), now });
  }
  return { planned, final: (yield* guardAll(agent, protections, guarded, context)).standings };
}

/** Each protection in turn, on top of the guards of those before it. */
function* guardAll(
  agent: Agent,
  protections: readonly RecordedProtection[],
  sources: readonly Source[],
  context: Context,
): Steps<{ standings: Standing[]; guarded: readonly Source[] }> {
  const standings: Standing[] = [];
  let guarded = sources;
  for (const { context: where } of policiesOf(agent, sources, context)) {
    for (const protection of protections) {
      const policy = policyAt(agent, guarded, where);
      const standing = yield* standingOf(groundOf(protection, policy, context), context);
      standings.push(standing);

      const after = standing.guarding?.after;
      if (after) guarded = [...guarded.filter(({ path }) => path !== after.path), after];
    }
  }
  return { standings, guarded };
}

/** Drift has the last word, as for every edit. */
function* fixesOf(
  standings: readonly Standing[],
  guarded: readonly Source[],
  context: Context,
): Steps<Fix[]> {
  const fixes: Fix[] = [];
  for (const { ground, guarding } of standings) {
    const after = guarded.find(({ path }) => path === guarding?.before.path);
    if (!guarding || !after || fixes.some(({ source }) => source.path === after.path)) continue;

    const fix = yield* checking(ground.policy, guarding.before, after);
    const [loosened] = fix.loosens;
    if (loosened) {
      throw new Refusal(`The guards for ${shownPath(after, context)} would widen: ${loosened}`);
    }
    fixes.push(fix);
  }
  return fixes;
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
  const sources = final.flatMap(({ ground }) => ground.policy.sources);
  const failure = planned.find((standing) => standing.failure)?.failure;
  return {
    agent,
    held: gaps.length > 0 || sources.some(isUnknown) ? 'gate' : 'rules',
    isUnknown: sources.some(isUnknown),
    hasGate: sources.some(({ ownHooks }) => ownHooks.length > 0),
    hasGuards: final.some((standing) => guardsAtWork(standing).length > 0),
    onlyAsks: final.some(({ ground }) => ground.protection.verdict !== ground.verdict),
    added: planned.flatMap((standing) => addedBy(standing, context)),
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

function addedBy({ guarding }: Standing, context: Context): AddedGuard[] {
  if (!guarding) return [];
  const { before, after } = guarding;
  const old = new Set(before.grants.map(({ effect, identity }) => `${effect} ${identity}`));
  return after.grants
    .filter(({ role, effect, identity }) => role === 'rule' && !old.has(`${effect} ${identity}`))
    .map(({ effect, text }) => ({ path: shownPath(after, context), effect, text: mask(text) }));
}
