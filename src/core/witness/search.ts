import { type Concern, atLeast } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import type { Action, Surroundings } from '../model/action.ts';
import { type Context, type Decide, type Decision, looseness } from '../model/agent.ts';
import type { Candidate } from './candidates.ts';
import { withRealTasks } from './project-tasks.ts';
import { realistic } from './realistic.ts';

/** An action confirmed by `decide`, with the decisions before and after a grant or change. */
export interface Witness extends Concern {
  action: Action;
  then: Decision;
  now: Decision;
}

/** A subcommand that runs another program, such as `npm exec`. Captures both words. */
const SIDE_DOOR = /^(\w+ (?:exec|dlx|run)) /;

/** Makes the test of whether `now` treats an action more loosely than `then`. */
export const loosenedBy =
  (then: Decide, now: Decide, counts: (now: Decision) => boolean) =>
  (action: Action): boolean => {
    const after = now(action);
    if (after.verdict === 'deny' || !counts(after)) return false;
    return looseness(after) > looseness(then(action));
  };

/** The worst candidate that `now` treats more loosely than `then`. */
export function findWitness(
  candidates: readonly Candidate[],
  then: Decide,
  now: Decide,
  context: Context,
  counts: (now: Decision) => boolean = () => true,
): Witness | undefined {
  const isLoosened = loosenedBy(then, now, counts);

  const confirm = (among: readonly Candidate[]): (Witness & Candidate) | undefined => {
    for (const suspect of among) {
      const candidate = withRealTasks(suspect, context).find(({ action }) => isLoosened(action));
      if (!candidate) continue;
      const action = realistic(candidate, context, isLoosened);
      const shown = { ...candidate, action, then: then(action), now: now(action) };
      return { ...shown, reason: reasonFor(shown, context) };
    }
    return undefined;
  };

  const worst = confirm(candidates);
  if (!worst) return undefined;

  // `npm *` is high because of `npm exec`, but `npm publish` is the case that people recognise.
  const sideDoor = sideDoorOf(worst);
  if (!sideDoor) return worst;
  const plain = confirm(candidates.filter(isPublish)) ?? confirm(candidates.filter(isPlainHarm));
  if (!plain) return worst;
  return { ...plain, risk: worst.risk, reason: `${plain.reason}; ${sideDoor} runs any code` };
}

function reasonFor({ action, anyCode }: Candidate, surroundings: Surroundings): string {
  if (anyCode) return 'Runs any code';
  const { reason, unreadable } = assess(action, surroundings);
  return unreadable ? 'An ordinary change' : reason;
}

function sideDoorOf({ action, anyCode }: Candidate): string | undefined {
  if (!anyCode || action.kind !== 'shell') return undefined;
  return SIDE_DOOR.exec(action.command)?.[1];
}

const isPublish = ({ action }: Candidate): boolean =>
  action.kind === 'shell' && action.command.endsWith(' publish');

const isPlainHarm = ({ anyCode, risk }: Candidate): boolean => !anyCode && atLeast(risk, 'medium');
