import { groupBy, isSameList, wordSet } from '../base/collections.ts';
import { listSome, lowerFirst } from '../base/wording.ts';
import { matchesWildcard } from '../matching/wildcard.ts';
import type { EntryGrant, Grant, LimitGrant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import type { Spot } from '../model/source.ts';
import { HIDDEN } from '../secrets/mask.ts';
import { type Comparison, type Widening, isRevision } from './comparison.ts';
import { stakeOf } from './own-settings.ts';

/** The members of a limit with which anything can be done. */
const ALL_POWERFUL = wordSet('Bash run_shell_command danger-full-access');

const isEntry = (grant: Grant): grant is EntryGrant => grant.role === 'entry';
const isLimit = (grant: Grant): grant is LimitGrant => grant.role === 'limit';

/** By a wildcard, as a folder above it, or as the tool of which it is one use. */
const covers = (wider: string, value: string): boolean =>
  matchesWildcard(wider, value) ||
  value.startsWith(`${wider.replace(/\/$/, '')}/`) ||
  value.startsWith(`${wider}(`);

/** A baseline of release 0.2.0 kept no digest, so there any value counts as the same. */
const isSameVariable = (old: EntryGrant, { value: name, stored }: EntryGrant): boolean =>
  old.value === name && (old.stored === stored || old.stored === HIDDEN);

/** Returns a test of whether the policy already does what an entry does. */
function coverage({ grants }: Policy): (entry: EntryGrant) => boolean {
  const entries = groupBy(grants.filter(isEntry), ({ key }) => key);
  const isOn = (key: string | undefined): boolean =>
    grants.some((grant) => grant.role === 'switch' && grant.key === key && grant.value === true);
  return (entry) => {
    const { key, value, node, row } = entry;
    if (entry.stored !== undefined) {
      return (entries.get(key) ?? []).some((old) => isSameVariable(old, entry));
    }

    const doesTheSame = (other: EntryGrant): boolean =>
      row.covers
        ? row.covers(other.node, node, other.source.snapshot === true)
        : covers(other.value, value);
    return (entries.get(key) ?? []).some(doesTheSame) || isOn(row.coveredBy);
  };
}

/** Entries that loosen and are new, and entries that guard and are gone. */
export const changedEntries = (comparison: Comparison): Widening[] => [
  ...newEntries(comparison),
  ...lostEntries(comparison),
];

const riskyEntries = (grants: readonly Grant[]): EntryGrant[] =>
  grants.filter(isEntry).filter(({ row }) => row.risk !== 'safe');

function entryWidening(
  entry: EntryGrant,
  { source, span }: Spot,
  safer: string,
  { context }: Policy,
): Widening {
  const { risk = 'low', loosened } = entry.row;
  const caveat = entry.ignored ? `, wherever it is obeyed (${entry.ignored})` : '';
  const detail = lowerFirst(loosened) + caveat;
  return { source, span, safer, risk, detail, ...stakeOf(entry, context) };
}

/** Whether both are one member of a table, with another value. A variable's is never shown. */
function isSameMember(old: Grant, { key, node, source, stored }: EntryGrant): boolean {
  if (!isEntry(old) || old.row.guards || stored !== undefined || node.key === undefined) {
    return false;
  }
  const isSameKey = old.key === key && isSameList(old.node.path, node.path);
  return isSameKey && old.source.path === source.path;
}

function newEntries({ before, after, added, removed }: Comparison): Widening[] {
  const wasCovered = coverage(before);
  return riskyEntries(added)
    .filter((entry) => !entry.row.guards && !wasCovered(entry))
    .map((entry) => {
      const found = { ...entryWidening(entry, entry, 'remove the entry', after), after: entry };
      const former = removed.find((other) => isSameMember(other, entry));
      if (former) return { ...found, before: former, safer: `go back to ${former.text}` };

      const old = removed.find((other) => isRevision(other, entry));
      if (!old) return found;
      const detail = `has another value, and ${found.detail}`;
      return { ...found, before: old, detail, safer: 'check the new value, or go back to the old' };
    });
}

function lostEntries(comparison: Comparison): Widening[] {
  const { after, removed } = comparison;
  const isCovered = coverage(after);
  return riskyEntries(removed)
    .filter((entry) => entry.row.guards && !comparison.wentWithFile(entry))
    .filter((entry) => !isNeedlessBan(entry, after) && !isCovered(entry))
    .map((entry) => ({
      ...entryWidening(entry, comparison.spotOf(entry), `restore ${entry.text}`, after),
      before: entry,
    }));
}

/** A tool that a subagent's own list leaves out needs no ban. */
function isNeedlessBan({ key, value }: EntryGrant, { grants }: Policy): boolean {
  if (key !== 'disallowedTools') return false;
  return grants.some(
    (grant) => isLimit(grant) && grant.key === 'tools' && !grant.members.includes(value),
  );
}

/** Lists of the only tools or servers that may be used, which are gone or longer. */
export function looserLimits(comparison: Comparison, known: readonly Widening[]): Widening[] {
  return comparison.removed.filter(isLimit).flatMap((old): Widening | [] => {
    if (comparison.wentWithFile(old) || comparison.wentWithServer(old)) return [];
    if (old.key === 'host_executable') return [];

    const current = comparison.after.grants
      .filter(isLimit)
      .findLast(({ key, owner }) => key === old.key && owner === old.owner);
    const { source, span } = current ?? comparison.spotOf(old);
    const change = { source, span, before: old, after: current, safer: `go back to ${old.text}` };
    if (!current) {
      return { ...change, risk: 'medium', detail: 'the limit is gone, so everything can be used' };
    }

    const gained = current.members.filter(
      (member) => !old.members.some((other) => covers(other, member)),
    );
    const isReported = known.some((widening) => widening.after?.key === old.key);
    if (gained.length === 0 || isReported) return [];

    const risk = gained.some((member) => ALL_POWERFUL.has(member)) ? 'medium' : 'low';
    return { ...change, risk, detail: `can now also use ${listSome(gained)}` };
  });
}
