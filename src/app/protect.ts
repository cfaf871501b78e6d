// Records protections, and writes each agent's own guards for them. A door gets a plan, shows it,
// and has it applied once the user agrees. With no names, the plan tells how things stand.
import { configIn } from '../core/agents/grantwatch/config.ts';
import { CONFIG_PATH } from '../core/agents/grantwatch/profile.ts';
import { agents as allAgents } from '../core/agents/index.ts';
import { Locations } from '../core/agents/locations.ts';
import { contextOf } from '../core/audit/configs.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { sourcesInView } from '../core/audit/protections.ts';
import { unique } from '../core/base/collections.ts';
import type { Steps } from '../core/base/steps.ts';
import { didYouMean } from '../core/base/wording.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { BUILT_IN_NAMES } from '../core/hazards/protection-groups.ts';
import { machineOf } from '../core/model/action.ts';
import type { Agent, Context } from '../core/model/agent.ts';
import type { GuardScope } from '../core/model/protector.ts';
import { type Source, readSource } from '../core/model/source.ts';
import { policiesInUse } from '../core/model/subjects.ts';
import { isProtectable } from '../core/protect/coverage.ts';
import { withProtections } from '../core/protect/recording.ts';
import { type Masked, mask } from '../core/secrets/mask.ts';
import { agentsInUse } from '../gate/install/install.ts';
import { UserError } from '../workspace/errors.ts';
import type { Project } from '../workspace/project.ts';
import { prepareWrites } from '../workspace/write-fix.ts';
import { type AgentPlan, planAgent } from './protect-agent.ts';
import { type Row, notesOn, rowsOf } from './protect-table.ts';
import { checkSettings, whyUnread } from './unread.ts';

export type { AddedGuard, Cell, Row, ShownGap } from './protect-table.ts';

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

export interface ProtectPlan {
  scope: GuardScope;
  /** The table: protection by agent. */
  rows: Row[];
  agents: Agent[];
  /** The new text of each file that changes, our own settings first. None loosens anything. */
  fixes: Fix[];
  /** Harmless work that the new guards stop too. */
  sideEffects: AgentPlan['sideEffects'];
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
  const plans: AgentPlan[] = [];
  for (const agent of agents) {
    plans.push(yield* planAgent({ agent, protections, scope, context }, sources));
  }

  const recording: Fix = { source: config, text: recorded.text, loosens: [] };
  const ownFixes = recorded.text === config.text ? [] : [recording];
  return {
    scope,
    rows: rowsOf(protections, plans, context),
    agents,
    fixes: [...ownFixes, ...plans.flatMap(({ fixes }) => fixes)],
    sideEffects: plans.flatMap(({ sideEffects }) => sideEffects),
    refusals: plans.flatMap(({ refusals }) => refusals).map(mask),
    notes: notesOn(agents, sources, context),
  };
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
