// A rule of one persona, such as opencode's `plan`, changes no decision of the others. So each
// persona is compared by itself.
import { unique } from '../base/collections.ts';
import type { Grant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { Rater } from '../witness/rating.ts';
import { Comparison } from './comparison.ts';

/** First that of a session as it starts, then one for each persona whose rules have changed. */
export function comparisonsOf(
  before: Policy,
  after: Policy,
  concerns: (grant: Grant) => boolean,
  rater = new Rater(after),
): [Comparison, ...Comparison[]] {
  const compare = (persona?: string): Comparison => {
    const isOwn = (grant: Grant): boolean => personaOf(grant) === persona && concerns(grant);
    return new Comparison(before.as(persona), after.as(persona), isOwn, rater.as(persona));
  };
  const { agent, sources } = after;
  if (!agent.hasPersona) return [compare()];

  const personas = unique(
    [...before.grants, ...after.grants].flatMap((each) => personaOf(each) ?? []),
  );
  const changed = personas.filter((name) => rulesOf(before, name) !== rulesOf(after, name));
  // The guards of a persona that is gone have nothing left to guard.
  return [compare(), ...changed.filter((name) => agent.hasPersona?.(name, sources)).map(compare)];
}

const personaOf = ({ role, persona }: Grant): string | undefined =>
  role === 'rule' ? persona : undefined;

const rulesOf = ({ grants }: Policy, persona: string): string =>
  grants
    .filter((grant) => grant.persona === persona)
    .map(({ source, identity }) => `${source.path} ${identity}`)
    .join();
