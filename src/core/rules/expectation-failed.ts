import type { Config, Expectation } from '../agents/grantwatch/config.ts';
import { agents } from '../agents/index.ts';
import { type Place, below } from '../base/paths.ts';
import { assess } from '../hazards/assess.ts';
import { describeAction } from '../model/action.ts';
import { type Context, verdictInWords } from '../model/agent.ts';
import { locate, whereOf } from '../model/located.ts';
import type { Policy } from '../model/policy.ts';
import type { Source } from '../model/source.ts';
import { policiesInUse, policyAt } from '../model/subjects.ts';
import type { Observation, RuleDescription } from './rule.ts';

export const expectationFailed: RuleDescription = {
  id: 'expectation-failed',
  summary: "An agent's decision differs from an expect entry",
};

/**
 * Holds one policy against the `expect` entries. It is no ordinary rule, since the entries belong to no agent.
 * In a subfolder only an unwanted allow counts: a package need not repeat the guards of the root.
 */
export function failedExpectations(
  expectations: readonly Expectation[],
  policy: Policy,
  place: Place,
): Observation[] {
  const { agent, context } = policy;
  const subfolder = below(place.folder, context.folder);
  return expectations.flatMap(({ action, verdicts, agents: named, reason, source, span }) => {
    if (!agent.actions.includes(action.kind) || named?.includes(agent.id) === false) return [];
    const {
      verdict,
      sandboxed = false,
      because: [cause],
      builtIn,
    } = policy.decide(action);
    if (verdicts.includes(verdict) || (subfolder && verdict !== 'allow')) return [];
    const why = cause
      ? `${cause.text} at ${whereOf(locate(cause, place))}`
      : (builtIn ?? 'a built-in default');
    return {
      source,
      span,
      risk:
        verdict === 'allow' && !sandboxed && assess(action, context).risk === 'high'
          ? 'high'
          : 'medium',
      title: `${describeAction(action)} in ${agent.name}${subfolder ? `, started in ${subfolder}` : ''}`,
      detail: `expected ${verdicts.join(' or ')}, but it ${verdictInWords({ verdict, sandboxed })} (${why})${reason ? `. ${reason}` : ''}`,
      witness: action,
    };
  });
}

/** An entry of the baseline is shown where it stands now, if it still does. */
export const stillStanding = (old: Expectation, { expect }: Config): Expectation =>
  expect.find(
    (each) =>
      JSON.stringify([each.action, each.verdicts, each.agents]) ===
      JSON.stringify([old.action, old.verdicts, old.agents]),
  ) ?? old;

/** Each agent in use at the root or in a subfolder, and each that an entry names, with the entries for it. */
export function policiesToHold(
  expectations: Expectation[],
  sources: readonly Source[],
  context: Context,
  audited: readonly Policy[],
): [Policy, Expectation[]][] {
  if (expectations.length === 0) return [];
  const inUse = policiesInUse(agents, sources, context);
  const nested = audited.filter(
    (policy) =>
      policy.context.folder !== context.folder && !policy.sources.some(({ optional }) => optional),
  );
  const others = agents.filter((agent) => !inUse.some((policy) => policy.agent === agent));
  return [
    ...[...inUse, ...nested].map((policy): [Policy, Expectation[]] => [policy, expectations]),
    ...others.map((agent): [Policy, Expectation[]] => [
      policyAt(agent, sources, context),
      expectations.filter((each) => each.agents),
    ]),
  ];
}
