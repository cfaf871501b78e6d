import { agents } from '../agents/index.ts';
import type { Risk } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { type Action, describeAction } from '../model/action.ts';
import type { Agent, Context } from '../model/agent.ts';
import type { Verdict } from '../model/grant.ts';
import { type Located, locate } from '../model/located.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, isDropped } from '../model/source.ts';
import { policiesInUse, policyAt } from '../model/subjects.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import { parseScript } from '../shell/parse.ts';

export interface Answer {
  agent: Agent;
  verdict: Verdict;
  sandboxed: boolean;
  because: (Located & { text: Masked })[];
  builtIn?: Masked;
  /** The part of a compound command that decided. */
  part?: Masked;
  dependsOn: Masked[];
  /** The sources that the agent drops, whose rules therefore played no part. */
  dropped: Located[];
}

export interface Explanation {
  action: Masked;
  risk: Risk;
  reasons: Masked[];
  answers: Answer[];
}

/** What each agent in use would decide, or just those in `only`. */
export function explain(
  action: Action,
  sources: readonly Source[],
  context: Context,
  ...only: Agent[]
): Explanation {
  const policies =
    only.length > 0
      ? only.map((agent) => policyAt(agent, sources, context))
      : policiesToAsk(action, sources, context);
  const isCompound = action.kind === 'shell' && parseScript(action.command).commands.length > 1;
  const { risk, reasons } = assess(action, context);
  return {
    action: mask(describeAction(action)),
    risk,
    reasons: reasons.map(mask),
    answers: policies.map((policy) => answerOf(policy, action, isCompound, context)),
  };
}

/** Where no agent is in use, the measured ones answer with their defaults. */
function policiesToAsk(action: Action, sources: readonly Source[], context: Context): Policy[] {
  const able = agents.filter(({ actions }) => actions.includes(action.kind));
  const inUse = policiesInUse(able, sources, context, action.kind);
  if (inUse.length > 0) return inUse;
  return able.filter(({ version }) => version).map((agent) => policyAt(agent, sources, context));
}

function answerOf(policy: Policy, action: Action, isCompound: boolean, context: Context): Answer {
  const { verdict, sandboxed, because, builtIn, part, dependsOn = [] } = policy.decide(action);
  return {
    agent: policy.agent,
    verdict,
    sandboxed: sandboxed === true,
    because: [...new Set(because)].map((grant) => ({
      ...locate(grant, context),
      text: grant.text,
    })),
    builtIn: builtIn === undefined ? undefined : mask(builtIn),
    part: isCompound && part ? mask(part) : undefined,
    dependsOn: dependsOn.map(mask),
    dropped: policy.sources.filter(isDropped).flatMap((source) => firstProblemOf(source, context)),
  };
}

function firstProblemOf(source: Source, context: Context): Located[] {
  const [problem] = source.problems;
  return problem ? [locate({ source, span: problem.span }, context)] : [];
}
