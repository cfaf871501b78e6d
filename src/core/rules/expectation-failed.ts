import type { Config, Expectation } from '../agents/grantwatch/config.ts';
import { agents } from '../agents/index.ts';
import { type Place, below } from '../base/paths.ts';
import { assess } from '../hazards/assess.ts';
import { describeAction } from '../model/action.ts';
import { type Context, type Decision, verdictInWords } from '../model/agent.ts';
import { locate, whereOf } from '../model/located.ts';
import type { Policy } from '../model/policy.ts';
import type { Source } from '../model/source.ts';
import { isInUse, policiesInUse, policyAt } from '../model/subjects.ts';
import type { Observation, RuleDescription } from './rule.ts';

export const expectationFailed: RuleDescription = {
  id: 'expectation-failed',
  summary: "An agent's decision differs from an expect entry",
};

/**
 * Holds one policy against the `expect` entries. It is no ordinary rule, since the entries belong
 * to no agent.
 */
export function failedExpectations(
  expectations: readonly Expectation[],
  policy: Policy,
  place: Place,
): Observation[] {
  const { agent, context } = policy;
  const subfolder = below(place.folder, context.folder);
  const where = subfolder ? `${agent.name}, started in ${subfolder}` : agent.name;

  return expectations.flatMap((expectation): Observation | [] => {
    const { action, verdicts, agents: named, source, span } = expectation;
    if (!agent.actions.includes(action.kind)) return [];
    if (named && !named.includes(agent.id)) return [];
    if (!named && agent.unmeasured && !isInUse(policy, action.kind)) return [];

    const decision = policy.decide(action);
    if (verdicts.includes(decision.verdict)) return [];
    // A package need not repeat the guards of the root, so there only an unwanted allow counts.
    if (subfolder && decision.verdict !== 'allow') return [];

    const runsFreely = decision.verdict === 'allow' && !decision.sandboxed;
    return {
      source,
      span,
      risk: runsFreely && assess(action, context).risk === 'high' ? 'high' : 'medium',
      title: `${describeAction(action)} in ${where}`,
      detail: describeFailure(expectation, decision, place),
      witness: action,
    };
  });
}

function describeFailure(
  { verdicts, reason }: Expectation,
  decision: Decision,
  place: Place,
): string {
  const { verdict, sandboxed = false, because, builtIn = 'a built-in default' } = decision;
  const [cause] = because;
  const why = cause ? `${cause.text} at ${whereOf(locate(cause, place))}` : builtIn;
  const outcome = verdictInWords({ verdict, sandboxed });
  const failure = `expected ${verdicts.join(' or ')}, but it ${outcome} (${why})`;
  return reason ? `${failure}. ${reason}` : failure;
}

const demandOf = ({ action, verdicts, agents: named }: Expectation): string =>
  JSON.stringify([action, verdicts, named]);

/** An entry of the baseline is shown where it stands now, if it still does. */
export const stillStanding = (old: Expectation, { expect }: Config): Expectation =>
  expect.find((each) => demandOf(each) === demandOf(old)) ?? old;

type Held = [Policy, Expectation[]];

/**
 * Each agent in use at the root or in a subfolder, and each that an entry names, with the entries
 * for it.
 */
export function policiesToHold(
  expectations: Expectation[],
  sources: readonly Source[],
  context: Context,
  audited: readonly Policy[],
): Held[] {
  if (expectations.length === 0) return [];

  const inUse = policiesInUse(agents, sources, context, 'mcp');
  const nested = audited.filter(
    (policy) =>
      policy.context.folder !== context.folder && !policy.sources.some(({ optional }) => optional),
  );
  const unused = agents.filter((agent) => !inUse.some((policy) => policy.agent === agent));
  const namingAgents = expectations.filter((each) => each.agents);
  return [
    ...[...inUse, ...nested].map((policy): Held => [policy, expectations]),
    ...unused.map((agent): Held => [policyAt(agent, sources, context), namingAgents]),
  ];
}
