// Replaces broad grants by narrow ones and guards. A door gets a plan, shows it with its price, and
// writes the files that the user agrees to.
import { groupBy } from '../core/base/collections.ts';
import { atLeast } from '../core/base/risk.ts';
import type { Steps } from '../core/base/steps.ts';
import { splitRefused } from '../core/fixes/bulk.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { narrowed } from '../core/fixes/narrowing.ts';
import { isRevocable, whyByHand } from '../core/fixes/revoke.ts';
import { Refusal } from '../core/fixes/splice.ts';
import type { Context } from '../core/model/agent.ts';
import { type RuleGrant, dangerOf, isAllow } from '../core/model/grant.ts';
import { linesOf } from '../core/model/located.ts';
import type { Policy } from '../core/model/policy.ts';
import { isDatabase } from '../core/model/source.ts';
import { everydayNeeds, programsInDailyUse } from '../core/narrow/everyday.ts';
import { type Need, counted, needsIn } from '../core/narrow/needs.ts';
import { type Narrowing, groundOf, narrowings, removal } from '../core/narrow/plan.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { type Masked, mask } from '../core/secrets/mask.ts';
import type { Past } from '../core/usage/tally.ts';
import { type History, historyOf } from './narrow-history.ts';
import { type Price, withPrices } from './narrow-price.ts';
import { whyReadOnly } from './revoke.ts';

export interface NarrowOptions {
  /** Without it, no history is used. */
  past?: Past;
  /** Keep each program's everyday uses, even those that the history does not show. */
  everyday?: boolean;
}

export type Change = Narrowing & { rated: RatedGrant };

export interface FileNarrowing {
  policy: Policy;
  history?: History;
  /** The history alone says what is kept, with no everyday uses added to it. */
  isByHistoryAlone: boolean;
  changes: Change[];
  /** With all of the changes. `narrowed` makes the fix for a part of them. */
  fix: Fix;
}

export type PricedFile = FileNarrowing & { price: Price };

/** A chosen grant that stays as it is. */
export interface Left {
  rated: RatedGrant;
  reason: Masked;
}

export interface NarrowPlan {
  files: PricedFile[];
  left: Left[];
}

/** What `narrow` takes on when it is given no grant. */
export function broadGrants(grants: readonly RatedGrant[]): RatedGrant[] {
  const risky = grants.filter(({ risk }) => atLeast(risk, 'medium'));
  return risky.filter(({ grant }) => isAllow(grant) || dangerOf(grant));
}

export const canNarrow = (rated: RatedGrant): boolean => whyNot(rated) === undefined;

export function* planNarrow(
  chosen: readonly RatedGrant[],
  options: NarrowOptions = {},
): Steps<NarrowPlan> {
  const left: Left[] = [];
  const files: FileNarrowing[] = [];
  for (const own of groupBy(chosen, ({ source }) => source).values()) {
    const possible = sortOut(own, left);
    try {
      files.push(...(yield* narrowFile(possible, options)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      left.push(...possible.map((rated) => ({ rated, reason: mask(error.message) })));
    }
  }
  return { files: yield* withPrices(files), left };
}

/** Returns the grants of one file that can be narrowed together, and adds the others to `left`. */
function sortOut(grants: readonly RatedGrant[], left: Left[]): RatedGrant[] {
  const able = grants.filter(canNarrow);
  const removable = splitRefused(able).possible;
  const possible = removable.filter(({ policy }) => policy === removable[0]?.policy);

  for (const rated of grants.filter((each) => !possible.includes(each))) {
    const [refusal] = able.includes(rated) ? splitRefused([rated]).refused : [];
    const reason = whyNot(rated) ?? refusal ?? 'It is for another folder. Run narrow again.';
    left.push({ rated, reason: mask(reason) });
  }
  return possible;
}

function whyNot({ grant, source, policy: { agent } }: RatedGrant): string | undefined {
  if (source.scope === 'managed') return 'Only an administrator can change it.';
  if (source.kind.excerpt) return whyReadOnly(grant);
  if (!isRevocable(grant)) return whyByHand(grant) ?? 'It grants nothing.';
  if (grant.role === 'server' || grant.role === 'program' || isDatabase(source)) {
    return 'It has no narrower form. To take it back, revoke it.';
  }
  if (!agent.writer) {
    return `Grantwatch cannot write rules for ${agent.name}. To take it back, revoke it.`;
  }
  const [problem] = source.problems;
  if (problem) {
    const { line } = linesOf(source).at(problem.span.start);
    return `Repair line ${line} first: ${problem.message}.`;
  }
  return agent.writer.whyKept?.(grant);
}

/** None if nothing would change. */
function* narrowFile(
  chosen: readonly RatedGrant[],
  options: NarrowOptions,
): Steps<FileNarrowing[]> {
  const [first] = chosen;
  const writer = first?.source.agent.writer;
  if (!first || !writer) return [];

  const { policy, source } = first;
  const history = options.past && historyOf(first, options.past);
  const rules = chosen.map(({ grant }) => grant).filter(isAllow);
  // A history does not say which skill was running, so it cannot show what one needs.
  const showsAll = history?.hasGaps === false && !source.optional && !options.everyday;
  const needs = yield* needsOf(rules, history, showsAll, policy.context);

  const planned = yield* narrowings(groundOf(policy, source), rules, needs, writer);
  const changes = chosen.map((rated) => {
    const own = planned.find(({ grant }) => grant === rated.grant);
    return { ...(own ?? removal(rated.grant)), rated };
  });
  const fix = yield* narrowed(policy, source, changes);
  return fix.text === source.text
    ? []
    : [{ policy, history, isByHistoryAlone: showsAll, changes, fix }];
}

function* needsOf(
  rules: readonly RuleGrant[],
  history: History | undefined,
  showsAll: boolean,
  context: Context,
): Steps<Need[]> {
  const calls = counted(history?.calls ?? []);
  const past = yield* needsIn(calls, rules, context);
  const programs = showsAll ? yield* programsInDailyUse(rules, calls, context) : undefined;
  const everyday: Need[] = [];
  for (const grant of rules) {
    everyday.push(...everydayNeeds(grant, context, programs));
    yield;
  }
  return [...past, ...everyday];
}
