import { groupBy } from '../base/collections.ts';
import { worstFirst } from '../base/risk.ts';
import { type Steps, finish } from '../base/steps.ts';
import { count, listSome } from '../base/wording.ts';
import type { Grant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { isDropped, isUnknown } from '../model/source.ts';
import type { Rater } from '../witness/rating.ts';
import { widerAllows } from './allows.ts';
import { Comparison, type Widening } from './comparison.ts';
import { lostGuards } from './guards.ts';
import { changedEntries, looserLimits } from './lists.ts';
import { newPrograms, newServers } from './programs.ts';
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
  // What a file holds that nobody can read is unknown. It is reported as unreadable, not as a list of lost guards.
  const unknown = new Set(after.sources.filter(isUnknown).map(({ path }) => path));
  const comparison = new Comparison(
    before,
    after,
    (grant) =>
      !(unknown.has(grant.source.path) && !after.sources.includes(grant.source)) &&
      (concerns?.(grant) ?? true),
    rater,
  );
  const allows = yield* widerAllows(comparison);
  const direct = [
    ...allows,
    ...(yield* lostGuards(comparison, allows)),
    ...looserSwitches(comparison),
    ...changedEntries(comparison),
    ...(yield* newServers(comparison)),
    ...newPrograms(comparison),
  ];
  const found = [...direct, ...looserLimits(comparison, direct)];
  return unknown.size > 0 ? found : [...found, ...(yield* sideEffects(comparison, found))];
}

/** One widening for all those of a file, at the worst of them. */
export function asOne(parts: Widening[], lead: string): Widening[] {
  const [worst] = [...parts].sort(
    (a, b) => worstFirst(a, b) || Number(b.witness !== undefined) - Number(a.witness !== undefined),
  );
  return worst
    ? [
        {
          ...worst,
          parts,
          detail: `${lead}; ${parts.length > 1 ? 'the worst ' : ''}${parts.length > 1 && !worst.witness ? 'is ' : ''}${worst.detail}`,
        },
      ]
    : [];
}

/** Says one thing once: a file that is new, deleted or dropped gives one widening. */
export function summarised(found: Widening[], before: Policy, after: Policy): Widening[] {
  return [...groupBy(found, ({ source }) => source)].flatMap(([source, parts]) => {
    const lost = `${listSome(parts.flatMap((part) => part.before?.text ?? []))} no longer ${parts.length > 1 ? 'hold' : 'holds'}`;
    if (!after.sources.includes(source)) return asOne(parts, `the file is deleted, so ${lost}`);
    if (isDropped(source)) {
      return asOne(
        parts,
        `${source.agent.name} now drops the whole file (${source.problems[0]?.message}), so ${lost}`,
      );
    }
    const isNew = !before.sources.some(({ path }) => path === source.path);
    return isNew ? asOne(parts, `a new file with ${count(parts.length, 'grant')}`) : parts;
  });
}

/** `before -> after`, or the one that there is with a sign. */
export function describeChange({ before, after }: Widening): string {
  const shown = (grant: Grant): string =>
    grant.effect === 'setting' || (grant.effect === 'allow' && (before ?? grant).effect === 'allow')
      ? grant.text
      : `${grant.effect} ${grant.text}`;
  if (before && after) return `${shown(before)} -> ${shown(after)}`;
  return after ? `+ ${shown(after)}` : before ? `- ${shown(before)}` : '';
}
