// The harmless actions that narrow rules should go on allowing.
import { atLeast } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { assess } from '../hazards/assess.ts';
import { type Action, type Surroundings, shell } from '../model/action.ts';
import { parseScript } from '../shell/parse.ts';

export interface Need {
  /** One simple command, or one action of another kind. */
  action: Action;
  uses: number;
  /** The longer calls that it was a part of. */
  lines?: Action[];
  /** How many of a command's words are always the same, where the rest only stand for some. */
  fixedWords?: number;
}

/** How often something must have run to count as a habit. */
export const HABIT = 3;

export const isHarmless = (action: Action, surroundings: Surroundings): boolean =>
  !atLeast(assess(action, surroundings).risk, 'medium');

/** The commands of a line. The text of a here-document is none. */
function partsOf(action: Action): Action[] {
  if (action.kind !== 'shell') return [action];
  const { commands, broken } = parseScript(action.command);
  if (broken) return [];
  return commands.filter(({ words }) => words.length > 0).map(({ text }) => shell(text));
}

/** What the calls that ran are made of, the most used first. A hazard that ran is no need. */
export function* needsIn(calls: readonly Action[], surroundings: Surroundings): Steps<Need[]> {
  const needs = new Map<string, Need>();
  yield* oneByOne(calls, (call) => {
    const parts = partsOf(call);
    for (const action of parts) {
      const key = JSON.stringify(action);
      const need = needs.get(key) ?? { action, uses: 0, lines: [] };
      need.uses++;
      if (parts.length > 1) need.lines?.push(call);
      needs.set(key, need);
    }
    return [];
  });

  const harmless = yield* oneByOne(needs.values(), (need) =>
    isHarmless(need.action, surroundings) ? need : [],
  );
  return harmless.sort((a, b) => b.uses - a.uses);
}
