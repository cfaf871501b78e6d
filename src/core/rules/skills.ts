// The `allowed-tools` of a skill or command hold only while it runs, and make one finding.
import { atLeast, worstFirst } from '../base/risk.ts';
import { count } from '../base/wording.ts';
import { type Grant, isAllow } from '../model/grant.ts';
import type { Rater, Rating } from '../witness/rating.ts';
import type { Observation } from './rule.ts';

export const isSkillGrant = (grant: Grant): boolean =>
  isAllow(grant) && grant.key === 'allowed-tools';

type Rated = Rating & { grant: Grant };

const isWholeShell = ({ grant, unrestricted }: Rated): boolean =>
  unrestricted === true && grant.category === 'terminal';

/** Any command outdoes all else, and a plugin's skill is weighed by that grant. */
const wholeShellFirst = (a: Rated, b: Rated): number =>
  Number(isWholeShell(b)) - Number(isWholeShell(a)) || worstFirst(a, b);

/** Of a skill's grants, only the worst is observed, and it speaks for the others. */
export function oncePerSkill(observation: Observation, rater: Rater): Observation[] {
  const { grant, detail } = observation;
  if (!grant || !isSkillGrant(grant)) return [observation];

  const [worst, ...others] = grant.source.grants
    .filter(isSkillGrant)
    .map((each) => ({ grant: each, ...rater.rate(each) }))
    .filter(({ risk, unrestricted }) => unrestricted === true || atLeast(risk, 'medium'))
    .sort(wholeShellFirst);
  if (worst?.grant !== grant) return [];

  const said = `while this skill runs: ${detail}`;
  if (others.length === 0) return [{ ...observation, detail: said }];

  const names = others.map((other) => other.grant.text).join(', ');
  const rest = `${count(others.length, 'more risky grant')}: ${names}`;
  return [{ ...observation, detail: `${said}; it has ${rest}`, speaksFor: others }];
}
