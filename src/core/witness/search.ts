import { type Concern, atLeast } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import type { Action, Surroundings } from '../model/action.ts';
import { type Decide, type Decision, looseness } from '../model/agent.ts';
import type { Candidate } from './candidates.ts';

/** An action that `decide` has confirmed, with the decisions without and with the grant or change in question. */
export interface Witness extends Concern {
  action: Action;
  then: Decision;
  now: Decision;
}

/** The worst candidate that `now` treats more loosely than `then`. */
export function findWitness(
  candidates: readonly Candidate[],
  then: Decide,
  now: Decide,
  surroundings: Surroundings,
  counts: (now: Decision) => boolean = () => true,
): Witness | undefined {
  const confirm = (among: readonly Candidate[]): (Witness & Candidate) | undefined => {
    for (const candidate of among) {
      const after = now(candidate.action);
      if (after.verdict === 'deny' || !counts(after)) continue;
      const before = then(candidate.action);
      if (looseness(after) <= looseness(before)) continue;
      const assessed = assess(candidate.action, surroundings);
      return {
        ...candidate,
        then: before,
        now: after,
        reason: candidate.anyCode
          ? 'Runs any code'
          : assessed.unreadable
            ? 'An ordinary change'
            : assessed.reason,
      };
    }
    return undefined;
  };
  const worst = confirm(candidates);
  // `npm *` is high because of `npm exec`, but `npm publish` is the case that people recognise.
  const sideDoor =
    worst?.anyCode && worst.action.kind === 'shell'
      ? /^\w+ (exec|dlx|run) /.exec(worst.action.command)?.[0]
      : undefined;
  const plain = sideDoor
    ? confirm(candidates.filter(({ anyCode, risk }) => !anyCode && atLeast(risk, 'medium')))
    : undefined;
  return worst && plain
    ? { ...plain, risk: worst.risk, reason: `${plain.reason}; ${sideDoor?.trim()} runs any code` }
    : worst;
}
