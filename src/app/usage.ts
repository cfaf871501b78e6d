// What the agents did, by their own histories, and how often each grant was used.
import { historyFormats } from '../core/agents/histories.ts';
import { agentById } from '../core/agents/index.ts';
import { contextOf } from '../core/audit/configs.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { groupBy, isSameList, unique } from '../core/base/collections.ts';
import { memoize, memoizeByAll } from '../core/base/memo.ts';
import { type Place, below, contains, fromHome, join, shorten } from '../core/base/paths.ts';
import type { Risk } from '../core/base/risk.ts';
import { type Steps, oneByOne } from '../core/base/steps.ts';
import { assess } from '../core/hazards/assess.ts';
import type { Action } from '../core/model/action.ts';
import type { Context } from '../core/model/agent.ts';
import type { Grant, Verdict } from '../core/model/grant.ts';
import type { Policy } from '../core/model/policy.ts';
import { policyAt } from '../core/model/subjects.ts';
import { type MaskedAction, type RatedGrant, maskAction } from '../core/rules/results.ts';
import { type Masked, mask } from '../core/secrets/mask.ts';
import { type Gap, describeGap } from '../core/usage/gap.ts';
import { type PastCall, asSeenFrom } from '../core/usage/past-call.ts';
import {
  type Basis,
  DAY,
  type Past,
  type Repeated,
  type Use,
  basisOf,
  groupRepeated,
  isCountable,
  reachOf,
  talliesFor,
} from '../core/usage/tally.ts';
import { type OnProgress, readHistories } from '../workspace/agent-histories.ts';
import { realPath } from '../workspace/machine.ts';
import type { Project } from '../workspace/project.ts';
import { inSlices } from '../workspace/slices.ts';

export const DEFAULT_DAYS = 30;

export interface PastQuery {
  /** In milliseconds since 1970. By default, 30 days ago. */
  from?: number;
  /** Only these agents. */
  agents?: readonly string[];
  /** The agents whose calls in other projects are wanted too. See `agentsWithUserGrants`. */
  everywhere?: readonly string[];
  onProgress?: OnProgress;
  signal?: AbortSignal;
}

export interface UsageCall extends Pick<PastCall, 'agent' | 'time' | 'outcome' | 'asked'> {
  /** Its path is relative to the project, or starts with `~/`. */
  action: MaskedAction;
  risk: Risk;
  reason: Masked;
  /** What today's rules would decide. */
  today: Verdict;
  /** Those behind today's allow. */
  grants: readonly RatedGrant[];
}

/** Without `uses` where the agent has no history, or where no history could show the grant. */
export type UsageGrant = RatedGrant & Partial<Use>;

export interface Unread extends Pick<Gap, 'agent' | 'cause' | 'line' | 'lines'> {
  path: Masked;
  /** What is wrong, in words that follow the path. */
  message: Masked;
}

/** Every text in it is masked. */
export interface Usage {
  from: number;
  to: number;
  /** This project's, oldest first. */
  calls: UsageCall[];
  grants: UsageGrant[];
  /** The agents that have a history in this project. */
  agents: (Basis & { agent: string })[];
  unread: Unread[];
}

/** The raw calls of a window. Mask whatever is shown of them. */
export async function readPast(project: Project, query: PastQuery = {}): Promise<Past> {
  const { root, machine } = project;
  const to = Date.now();
  const { from = to - DEFAULT_DAYS * DAY, agents, everywhere = [], onProgress, signal } = query;
  const formats = historyFormats.filter(({ agent }) => !agents || agents.includes(agent));

  // Agents record a folder with its links resolved.
  const real = realPath(root);
  const respell = (path: string): string => {
    const inner = below(real, path);
    return inner === undefined ? path : join(root, inner);
  };
  const wants = (agent: string, start: string): boolean =>
    everywhere.includes(agent) || contains(root, respell(start));

  const found = await readHistories({ formats, machine, from, wants, onProgress, signal });
  if (real === root) return { from, to, ...found };
  const calls = found.calls.map((call) => withPaths(call, respell));
  const gaps = found.gaps.map((gap) => ({ ...gap, start: gap.start && respell(gap.start) }));
  return { from, to, calls, gaps };
}

function withPaths(call: PastCall, respell: (path: string) => string): PastCall {
  const action = withPath(call.action, respell);
  return { ...call, start: respell(call.start), cwd: respell(call.cwd), action };
}

const withPath = (action: Action, respell: (path: string) => string): Action =>
  'path' in action ? { ...action, path: respell(action.path) } : action;

/** The agents with an allow that applies beyond `root`, and is judged on all projects' calls. */
export function agentsWithUserGrants(grants: readonly RatedGrant[], root: string): string[] {
  const reaching = grants.filter(({ grant, policy }) => {
    const reach = reachOf(grant);
    return isCountable(grant, policy) && (reach === undefined || !contains(root, reach));
  });
  return unique(reaching.map(({ policy }) => policy.agent.id));
}

/** Reads the histories that `grants` are judged on, and reports on them. */
export async function usage(
  project: Project,
  input: AuditInput,
  grants: readonly RatedGrant[],
  query: PastQuery = {},
): Promise<Usage> {
  const everywhere = agentsWithUserGrants(grants, project.root);
  const past = await readPast(project, { everywhere, ...query });
  return inSlices(usageOf(past, input, grants));
}

/** `grants` are those of an audit of `input`. */
export function* usageOf(
  past: Past,
  input: AuditInput,
  grants: readonly RatedGrant[],
): Steps<Usage> {
  const context = contextOf(input);
  const isHere = ({ start }: { start: string }): boolean => contains(context.folder, start);
  const judge = judgeFor(input, context, grants);
  const tallies = talliesFor(grants);

  const calls: UsageCall[] = [];
  for (const repeated of yield* groupRepeated(past.calls)) {
    for (const tally of tallies) tally.add(repeated);
    if (isHere(repeated)) {
      const { action, risk, reason, today, grants: behind } = judge(repeated);
      for (const { agent, time, outcome, asked } of repeated.calls) {
        calls.push({ agent, time, outcome, asked, action, risk, reason, today, grants: behind });
      }
    }
    yield;
  }

  for (const { policy } of grants) policy.rest();

  const uses = new Map(yield* oneByOne(tallies, (tally) => tally.results(past)));
  const byAgent = groupBy(past.calls.filter(isHere), ({ agent }) => agent);
  return {
    from: past.from,
    to: past.to,
    calls: calls.sort((a, b) => a.time - b.time),
    grants: grants.map((rated) => ({ ...rated, ...uses.get(rated.grant) })),
    agents: [...byAgent].map(([agent, own]) => ({ agent, ...basisOf(own, past.to) })),
    unread: unreadIn(past, context.home),
  };
}

type Judgement = Pick<UsageCall, 'action' | 'risk' | 'reason' | 'today' | 'grants'>;

function judgeFor(
  { sources }: AuditInput,
  context: Context,
  grants: readonly RatedGrant[],
): (call: Repeated) => Judgement {
  const rated = new Map<Grant, RatedGrant>(grants.map((each) => [each.grant, each]));
  const audited = unique(grants.map(({ policy }) => policy));
  const maskReason = memoize(mask);
  const policyOf = memoizeByAll((id: string, folder: string) => {
    const agent = agentById(id);
    if (!agent) throw new Error(`${id} has a history, and is not among the agents`);
    const policy = policyAt(agent, sources, { ...context, folder });
    // The tallies ask the audit's own policies, which remember their decisions.
    return audited.find((other) => isSamePolicy(other, policy)) ?? policy;
  });

  return (call) => {
    const { verdict, because } = policyOf(call.agent, call.start).decide(call.action);
    const { risk, reason } = assess(asSeenFrom(context.folder, call), context);
    const behind = verdict === 'allow' ? unique(because) : [];
    return {
      action: shownAction(call.action, context),
      risk,
      reason: maskReason(reason),
      today: verdict,
      grants: behind.flatMap((grant) => rated.get(grant) ?? []),
    };
  };
}

const isSamePolicy = (a: Policy, b: Policy): boolean =>
  a.agent === b.agent && a.context.folder === b.context.folder && isSameList(a.grants, b.grants);

export const shownAction = (action: Action, place: Place): MaskedAction =>
  maskAction(withPath(action, (path) => shorten(path, place)));

export function unreadIn({ gaps }: Past, home: string): Unread[] {
  return gaps.map((gap) => ({
    agent: gap.agent,
    path: mask(fromHome(gap.path, home)),
    cause: gap.cause,
    line: gap.line,
    lines: gap.lines,
    message: mask(describeGap(gap)),
  }));
}
