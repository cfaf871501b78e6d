import { agents } from '../agents/index.ts';
import type { Risk } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { type Action, describeAction } from '../model/action.ts';
import type { Agent, Context } from '../model/agent.ts';
import type { Verdict } from '../model/grant.ts';
import { type Located, locate } from '../model/located.ts';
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

/** What each agent in use would decide. Where none is in use, the measured ones answer with their defaults. */
export function explain(
  action: Action,
  sources: readonly Source[],
  context: Context,
  only?: Agent,
): Explanation {
  const able = agents.filter(({ actions }) => actions.includes(action.kind));
  const inUse = policiesInUse(able, sources, context);
  const policies =
    only || inUse.length === 0
      ? (only ? [only] : able.filter(({ version }) => version)).map((agent) =>
          policyAt(agent, sources, context),
        )
      : inUse;
  const isCompound = action.kind === 'shell' && parseScript(action.command).commands.length > 1;
  const { risk, reasons } = assess(action, context);
  const answers = policies.map((policy): Answer => {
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
      dropped: policy.sources
        .filter(isDropped)
        .flatMap((source) =>
          source.problems.slice(0, 1).map(({ span }) => locate({ source, span }, context)),
        ),
    };
  });
  return { action: mask(describeAction(action)), risk, reasons: reasons.map(mask), answers };
}
