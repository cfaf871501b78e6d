import { groupBy } from '../base/collections.ts';
import { worstFirst } from '../base/risk.ts';
import { type Steps, finish } from '../base/steps.ts';
import { count, listSome } from '../base/wording.ts';
import type { Grant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, isDropped, isGeneral, isUnknown } from '../model/source.ts';
import type { Rater } from '../witness/rating.ts';
import { widerAllows } from './allows.ts';
import { type Comparison, type Widening, isRevision } from './comparison.ts';
import { atLeastItsGrant } from './floor.ts';
import { lostGuards } from './guards.ts';
import { byStakes } from './launches.ts';
import { changedEntries, looserLimits } from './lists.ts';
import { lostHooks } from './lost-hooks.ts';
import { lostAllowlist } from './own-settings.ts';
import { comparisonsOf } from './personas.ts';
import { newPrograms } from './programs.ts';
import { changedScripts } from './scripts.ts';
import { newServers } from './servers.ts';
import { sideEffects } from './side-effects.ts';
import { looserSwitches } from './switches.ts';

export type { Widening };

/** Everything that `after` treats more loosely than `before`. */
export const widenings = (before: Policy, after: Policy): Widening[] =>
  finish(findingWidenings(before, after));

export function* findingWidenings(
  before: Policy,
  after: Policy,
  concerns?: (grant: Grant) => boolean,
  rater?: Rater,
): Steps<Widening[]> {
  // A file that nobody can read is reported as unreadable, not as a list of lost guards.
  const unknown = new Set(after.sources.filter(isUnknown).map(({ path }) => path));
  const counts = (grant: Grant): boolean => {
    const mayStillBeThere = unknown.has(grant.source.path) && !after.sources.includes(grant.source);
    return !mayStillBeThere && (concerns?.(grant) ?? true);
  };
  const comparisons = comparisonsOf(before, after, counts, rater);

  const found: Widening[] = [];
  for (const comparison of comparisons) found.push(...(yield* directWidenings(comparison)));
  for (const comparison of unknown.size === 0 ? comparisons : []) {
    found.push(...(yield* sideEffects(comparison, found)));
  }
  const floored = found.map((widening) => atLeastItsGrant(widening, comparisons[0]));
  return byStakes(floored, comparisons[0]);
}

function* directWidenings(comparison: Comparison): Steps<Widening[]> {
  const allows = yield* widerAllows(comparison);
  const direct = [
    ...allows,
    ...(yield* lostGuards(comparison, allows)),
    ...looserSwitches(comparison),
    ...changedEntries(comparison),
    ...lostAllowlist(comparison),
    ...(yield* newServers(comparison)),
    ...newPrograms(comparison),
    ...lostHooks(comparison),
    ...changedScripts(comparison),
  ];
  return [...direct, ...looserLimits(comparison, direct)];
}

/** One widening for all those of a file, at the worst of them. */
export function asOne(parts: Widening[], lead: string): Widening[] {
  const [worst] = [...parts].sort(
    (a, b) => worstFirst(a, b) || Number(b.witness !== undefined) - Number(a.witness !== undefined),
  );
  if (!worst) return [];
  if (parts.length === 1) return [{ ...worst, parts, detail: `${lead}; ${worst.detail}` }];
  return [{ ...worst, parts, detail: `${lead}; the worst is ${named(worst)}` }];
}

/** The same, shown as the file and not as one of its grants. */
export function asFile(parts: Widening[], lead: string): Widening[] {
  const [only, ...others] = parts;
  if (only && others.length === 0) {
    return [{ ...only, parts, wholeFile: true, detail: `${lead}: ${named(only)}` }];
  }
  return asOne(parts, lead).map((widening) => ({ ...widening, wholeFile: true }));
}

/** A detail may be any kind of phrase, so it follows its change and is never part of a clause. */
function named(widening: Widening): string {
  const { before, after, detail } = widening;
  if (before && !after) return `the loss of ${before.text} — ${detail}`;
  if (after && !before) return `${after.text} — ${detail}`;
  return `${describeChange(widening)} — ${detail}`;
}

/** Says one thing once: a file that is new, deleted or dropped gives one widening. */
export function summarised(found: Widening[], before: Policy, after: Policy): Widening[] {
  return [...groupBy(found, ({ source }) => source)].flatMap(([source, parts]) => {
    const isNew = !before.sources.some(({ path }) => path === source.path);
    const isWhole = isNew || isDropped(source) || !after.sources.includes(source);
    return isWhole && !source.kind.isScript ? summaryOf(source, parts, after) : parts;
  });
}

/** For a file that is deleted, dropped, or else new. */
export function summaryOf(source: Source, parts: Widening[], after: Policy): Widening[] {
  if (!after.sources.includes(source)) {
    return asOne(parts, `${whyGone(source)}, so ${describeLoss(parts)}`);
  }
  if (isDropped(source)) {
    const cause = `${source.agent.name} now drops the whole file (${source.problems[0]?.message})`;
    return asOne(parts, `${cause}, so ${describeLoss(parts)}`);
  }
  if (source.launch && source.agent.launcher?.programs.length) {
    return asOne(parts, `a new launch of ${source.agent.name}`);
  }
  // Such a file may have been there before, with nothing for agents in it.
  if (isGeneral(source)) return parts;
  const lead = `a new file with ${count(parts.length, 'grant')}`;
  return parts.length > 1 ? asFile(parts, lead) : asOne(parts, lead);
}

function whyGone(source: Source): string {
  if (source.namedBy !== undefined) return 'the file is deleted or no longer named';
  return isGeneral(source) ? 'all that it set for agents is gone' : 'the file is deleted';
}

function describeLoss(parts: readonly Widening[]): string {
  const lost = parts.flatMap((part) => part.before?.text ?? []);
  if (lost.length === 0) return 'its settings no longer hold';
  return lost.length > 1 ? `${listSome(lost)} no longer hold` : `${listSome(lost)} no longer holds`;
}

/** `before -> after`, or the one that there is with a sign. */
export function describeChange({ before, after }: Widening): string {
  const shown = ({ effect, text }: Grant): string => {
    // An allow goes without saying, unless it takes the place of something else.
    const isPlainAllow = effect === 'allow' && (!before || before.effect === 'allow');
    return effect === 'setting' || isPlainAllow ? text : `${effect} ${text}`;
  };
  if (before && after && isRevision(before, after)) return `~ ${shown(after)}`;
  if (before && after) return `${shown(before)} -> ${shown(after)}`;
  if (after) return `+ ${shown(after)}`;
  if (before) return `- ${shown(before)}`;
  return '';
}
