import { groupBy } from '../base/collections.ts';
import { listSome, lowerFirst } from '../base/wording.ts';
import { matchesWildcard } from '../matching/wildcard.ts';
import type { EntryGrant, Grant, LimitGrant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import type { Spot } from '../model/source.ts';
import type { Comparison, Widening } from './comparison.ts';

const isEntry = (grant: Grant): grant is EntryGrant => grant.role === 'entry';
const isLimit = (grant: Grant): grant is LimitGrant => grant.role === 'limit';

const covers = (wider: string, value: string): boolean =>
  matchesWildcard(wider, value) ||
  value.startsWith(`${wider.replace(/\/$/, '')}/`) ||
  value.startsWith(`${wider}(`);

function coverage({ grants }: Policy): (entry: EntryGrant) => boolean {
  const entries = groupBy(grants.filter(isEntry), ({ key }) => key);
  return ({ key, value, row }) =>
    entries.get(key)?.some((other) => covers(other.value, value)) === true ||
    grants.some(
      (grant) => grant.role === 'switch' && grant.key === row.coveredBy && grant.value === true,
    );
}

/** Entries that loosen and are new, and entries that guard and are gone. */
export function changedEntries(comparison: Comparison): Widening[] {
  const { before, after, added, removed } = comparison;
  const [wasCovered, isCovered] = [coverage(before), coverage(after)];
  const counts = (entry: EntryGrant): boolean => entry.row.risk !== 'safe';
  // A tool that a subagent's own list leaves out needs no ban.
  const stillThere = (entry: EntryGrant): boolean =>
    !comparison.wentWithFile(entry) &&
    !after.grants.some(
      (grant) =>
        isLimit(grant) &&
        grant.key === 'tools' &&
        entry.key === 'disallowedTools' &&
        !grant.members.includes(entry.value),
    );
  const effect = ({ row }: EntryGrant): Pick<Widening, 'risk' | 'detail'> => ({
    risk: row.risk ?? 'low',
    detail: lowerFirst(row.loosened),
  });
  return [
    ...added
      .filter(isEntry)
      .filter((entry) => counts(entry) && !entry.row.guards && !wasCovered(entry))
      .map((entry) => ({
        source: entry.source,
        span: entry.span,
        after: entry,
        safer: 'remove the entry',
        ...effect(entry),
      })),
    ...removed
      .filter(isEntry)
      .filter(
        (entry) => counts(entry) && entry.row.guards && stillThere(entry) && !isCovered(entry),
      )
      .map((entry) => ({
        ...pick(comparison.spotOf(entry)),
        before: entry,
        safer: `restore ${entry.text}`,
        ...effect(entry),
      })),
  ];
}

const pick = ({ source, span }: Spot): Spot => ({ source, span });

/** Lists of the only tools or servers that may be used, which are gone or longer. */
export function looserLimits(comparison: Comparison, known: readonly Widening[]): Widening[] {
  const { after, removed } = comparison;
  return removed.filter(isLimit).flatMap((old): Widening | [] => {
    if (
      comparison.wentWithFile(old) ||
      comparison.wentWithServer(old) ||
      old.key === 'host_executable'
    ) {
      return [];
    }
    const current = after.grants
      .filter(isLimit)
      .findLast(({ key, owner }) => key === old.key && owner === old.owner);
    const gained = current?.members.filter(
      (member) => !old.members.some((other) => covers(other, member)),
    );
    if (
      gained?.length === 0 ||
      (gained && known.some((widening) => widening.after?.key === old.key))
    ) {
      return [];
    }
    const risk =
      !gained ||
      gained.some((member) => /^(Bash|run_shell_command|danger-full-access)$/.test(member))
        ? 'medium'
        : 'low';
    const detail = gained
      ? `can now also use ${listSome(gained)}`
      : 'the limit is gone, so everything can be used';
    return {
      ...pick(current ?? comparison.spotOf(old)),
      before: old,
      after: current,
      risk,
      detail,
      safer: `go back to ${old.text}`,
    };
  });
}
