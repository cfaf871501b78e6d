// The last step: whether the mode wants a person for a call, for its risk.
import type { Place } from '../../core/base/paths.ts';
import { type Risk, atLeast } from '../../core/base/risk.ts';
import { type Call, type Hold, asking } from '../../core/calls/call.ts';
import { withBothLineEnds } from '../../core/calls/windows.ts';
import { type Cause, assessmentOf, causesBesideChanges } from '../../core/hazards/assess.ts';
import type { Action, Surroundings } from '../../core/model/action.ts';
import type { Mode } from '../settings.ts';

const LEAST_HELD: Record<Mode, Risk | undefined> = {
  risky: 'high',
  careful: 'medium',
  all: 'safe',
  off: undefined,
};

export const readingsOf = ({ actions }: Call, { platform }: Place): Action[] =>
  platform === 'win32' ? actions.flatMap(withBothLineEnds) : actions;

export const causesIn = (call: Call, surroundings: Surroundings): Cause[] =>
  readingsOf(call, surroundings).flatMap((action) => causesBesideChanges(action, surroundings));

export function isHeld({ concern }: Cause, mode: Mode): boolean {
  const least = LEAST_HELD[mode];
  return least !== undefined && atLeast(concern.risk, least);
}

export function holdFor(causes: readonly Cause[], mode: Mode): Hold | undefined {
  if (mode === 'all' && causes.length === 0) return asking('Every call needs a person', 'low');

  // What cannot be parsed could switch the gate off, so it is held in every mode.
  const { risk, reasons, unreadable } = assessmentOf(causes.map(({ concern }) => concern));
  const needsPerson = unreadable || causes.some((cause) => isHeld(cause, mode));
  return needsPerson ? asking(reasons.join('; '), risk) : undefined;
}
