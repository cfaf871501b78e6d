// The harmless actions that narrow rules should go on allowing.
import { atLeast } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { assess } from '../hazards/assess.ts';
import { type Action, type Surroundings, shell } from '../model/action.ts';
import type { RuleGrant } from '../model/grant.ts';
import { parseScript } from '../shell/parse.ts';
import { concernsAnyOf } from '../usage/suspects.ts';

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

/** An action, and how many of some calls are the same. */
export interface Counted {
  action: Action;
  times: number;
}

const keyOf = (action: Action): string =>
  action.kind === 'shell' ? `$${action.command}` : JSON.stringify(action);

export function counted(actions: readonly Action[]): Counted[] {
  const counts = new Map<string, Counted>();
  for (const action of actions) {
    const key = keyOf(action);
    const known = counts.get(key);
    if (known) known.times++;
    else counts.set(key, { action, times: 1 });
  }
  return [...counts.values()];
}

/**
 * What the calls that ran are made of, the most used first, as far as the rules may have a part in
 * it. A hazard that ran is no need.
 */
export function* needsIn(
  calls: readonly Counted[],
  rules: readonly RuleGrant[],
  surroundings: Surroundings,
): Steps<Need[]> {
  const concernsRules = concernsAnyOf(rules);
  const isWanted = (action: Action): boolean =>
    action.kind !== 'shell' || concernsRules(action.command);

  const needs = new Map<string, Need>();
  for (const { action: call, times } of calls) {
    const parts = isWanted(call) ? partsOf(call) : [];
    for (const action of parts.filter(isWanted)) {
      const key = keyOf(action);
      const need = needs.get(key) ?? { action, uses: 0, lines: [] };
      need.uses += times;
      if (parts.length > 1) need.lines?.push(call);
      needs.set(key, need);
    }
    yield;
  }

  const harmless = yield* oneByOne(needs.values(), (need) =>
    isHarmless(need.action, surroundings) ? need : [],
  );
  return harmless.sort((a, b) => b.uses - a.uses);
}

/** Whether the calls ran a program harmlessly at least this often. */
export function* wasRunOften(
  program: string,
  often: number,
  calls: readonly Counted[],
  surroundings: Surroundings,
): Steps<boolean> {
  const isUse = (part: Action): boolean =>
    part.kind === 'shell' &&
    part.command.split(' ', 1)[0] === program &&
    isHarmless(part, surroundings);

  let uses = 0;
  for (const { action, times } of calls) {
    if (action.kind !== 'shell' || !action.command.includes(program)) continue;
    uses += times * partsOf(action).filter(isUse).length;
    if (uses >= often) return true;
    yield;
  }
  return false;
}
