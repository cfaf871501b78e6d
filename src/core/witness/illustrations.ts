import { type Action, describeAction, shell } from '../model/action.ts';
import type { Decision } from '../model/agent.ts';
import type { RuleGrant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import { candidatesOf, samplesOf } from './candidates.ts';
import { Rater } from './rating.ts';
import { respellings } from './respellings.ts';

const EACH = 3;

/** A few actions that a rule covers, and a few near ones that it does not, each confirmed by `decide`. */
export function illustrate(
  grant: RuleGrant,
  policy: Policy,
): Record<'covered' | 'missed', Masked[]> {
  const rater = new Rater(policy);
  const decide = rater.alone(grant);
  const word = rater.word();
  const samples = samplesOf(grant, word, policy.context);
  const harmful = candidatesOf(grant, word, policy.context).map(({ action }) => action);
  const holds = ({ verdict, because }: Decision): boolean =>
    because.includes(grant) && verdict === grant.effect;
  // A near action that is allowed anyway would look like a gap in an allow rule.
  const misses = (decision: Decision): boolean =>
    !holds(decision) &&
    (grant.effect !== 'allow' || decision.verdict !== 'allow' || decision.sandboxed === true);
  const some = (actions: Action[], fits: (decision: Decision) => boolean): Masked[] =>
    [
      ...new Set(
        actions
          .filter((action) => fits(decide(action)))
          .map((action) => mask(describeAction(action))),
      ),
    ].slice(0, EACH);
  return {
    covered: some([...samples.slice(0, 2), ...harmful], holds),
    missed: some(
      [
        ...samples.slice(0, 1).flatMap((sample) => near(sample, grant.effect === 'allow')),
        ...harmful,
      ],
      misses,
    ),
  };
}

function near(action: Action, isAllow: boolean): Action[] {
  switch (action.kind) {
    case 'shell': {
      const { command } = action;
      return (
        isAllow
          ? [
              `${command} --verbose`,
              `${command}:other`,
              `${command} && rm -rf src`,
              `DEBUG=1 ${command}`,
              `${command} > out.txt`,
            ]
          : [...respellings(command), `${command} --verbose`]
      ).map(shell);
    }
    case 'fetch':
      return [
        action.url.replace('://', '://www.'),
        action.url.replace('https:', 'http:'),
        'https://other.example/',
      ].map((url) => ({ kind: 'fetch', url }));
    case 'mcp':
      return [
        { ...action, tool: 'other_tool' },
        { ...action, server: 'other-server' },
      ];
    default:
      return [`${action.path}.bak`, `other/${action.path}`, '~/notes.md', '.git/config'].map(
        (path) => ({ ...action, path }),
      );
  }
}
