// Makes a project safe in one go: narrows, tidies, and adds the protections and the gate where the
// user wants them. A door gets a plan, shows it, and has it applied once the user agrees.
import { configIn } from '../../core/agents/grantwatch/config.ts';
import type { GatedAgent } from '../../core/agents/profiles.ts';
import type { AuditInput } from '../../core/audit/input.ts';
import type { Steps } from '../../core/base/steps.ts';
import { BUILT_IN_NAMES, type BuiltInName } from '../../core/hazards/protection-groups.ts';
import type { Past } from '../../core/usage/tally.ts';
import { agentsInUse } from '../../gate/install/install.ts';
import { installedHooks } from '../../gate/install/status.ts';
import type { Project } from '../../workspace/project.ts';
import { type ProtectPlan, agentsToProtect, planProtect } from '../protect.ts';
import { checkSettings } from '../unread.ts';
import { type CleanUp, cleanedUp } from './clean-up.ts';
import { Draft } from './draft.ts';
import { withLeftovers } from './leftovers.ts';
import { type PastPrice, pastPrice } from './price.ts';
import { proveNothingWidens } from './proof.ts';

/** What is added only if the user asks for it. */
export interface Extras {
  protections: readonly string[];
  gate: boolean;
}

export interface SafePlan extends CleanUp {
  project: Project;
  /** The files as they are. */
  start: Draft;
  /** Absent where the histories may not be read. */
  past?: Past;
  price?: PastPrice;
  /** The extras that the project lacks, and the plan does not have yet. */
  offers: { protections: BuiltInName[]; gate: GatedAgent[] };
  protecting?: ProtectPlan;
  /** The agents that get the gate. */
  gate: GatedAgent[];
}

/** The plan with no extras. `input` has the files as they are saved. */
export function* planSafe(project: Project, input: AuditInput, past?: Past): Steps<SafePlan> {
  const start = yield* Draft.of(input);
  checkSettings(start.audit);
  const cleanUp = yield* cleanedUp({ draft: start, changes: [], everydayLosses: [] }, past);
  const offers = offersIn(project, input);
  return yield* provenAndPriced({ ...cleanUp, project, start, past, offers, gate: [] });
}

export function* withExtras(plan: SafePlan, { protections, gate }: Extras): Steps<SafePlan> {
  const offers = {
    protections: plan.offers.protections.filter((name) => !protections.includes(name)),
    gate: gate ? [] : plan.offers.gate,
  };
  const gated = { ...plan, offers, gate: gate ? [...plan.gate, ...plan.offers.gate] : plan.gate };
  if (protections.length === 0) return gated;

  const agents = agentsToProtect(plan.project);
  const protecting = yield* planProtect(plan.draft.input, { names: protections, agents });
  const draft = yield* plan.draft.with(protecting.fixes);
  // A new guard can leave an allow with nothing to match.
  const cleanUp = yield* cleanedUp({ ...plan, draft }, plan.past);
  return yield* provenAndPriced({ ...gated, ...cleanUp, offers, gate: gated.gate, protecting });
}

export const changesNothing = ({ draft, gate }: SafePlan): boolean =>
  draft.rewrites.length === 0 && gate.length === 0;

function* provenAndPriced(plan: SafePlan): Steps<SafePlan> {
  const { past, start, draft } = plan;
  yield* proveNothingWidens(draft);
  const changes = yield* withLeftovers(plan.changes, draft);
  return { ...plan, changes, price: past && (yield* pastPrice(past, start, draft)) };
}

function offersIn(project: Project, { sources }: AuditInput): SafePlan['offers'] {
  const isProject = project.root !== project.machine.home;
  const agents = isProject ? agentsInUse(project) : [];
  if (agents.length === 0) return { protections: [], gate: [] };

  const recorded = sources
    .filter(
      ({ agent, folder = project.root }) => agent.id === 'grantwatch' && folder === project.root,
    )
    .flatMap((source) => configIn(source).protections.map(({ name }) => name));
  const gated = installedHooks(project, sources).map(({ agent }) => agent);
  return {
    protections: BUILT_IN_NAMES.filter((name) => !recorded.includes(name)),
    gate: agents.filter((agent) => !gated.includes(agent)),
  };
}
