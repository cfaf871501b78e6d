// The groups that lead the Audit view: what is at stake, the grants behind it, and their fix.
import { once } from '../core/base/memo.ts';
import { count } from '../core/base/wording.ts';
import type { AtStake } from '../core/reports/at-stake/findings.ts';
import { GROUPS, type GroupId } from '../core/reports/at-stake/groups.ts';
import { type Repeat, repeatsOf } from '../core/rules/repeats.ts';
import type { ProblemRows } from './problem-rows.ts';
import { type Row, narrowable } from './row.ts';

const ICONS: Record<GroupId, string> = {
  wider: 'diff',
  code: 'terminal',
  safety: 'unlock',
  secrets: 'key',
  history: 'git-branch',
  data: 'database',
  systems: 'cloud',
  publishing: 'package',
  computer: 'vm',
  tools: 'plug',
  broken: 'debug-disconnect',
  other: 'flame',
};

/** More would push a group's fix out of sight. */
const SHOWN_IN_A_GROUP = 5;
/** Groups open, worst first, as long as every title still fits in so many rows. */
const FIRST_SCREEN = 24;

/** Offered while a grant with a finding has a narrower form. */
export function makeSafeRows(groups: readonly Row[]): Row[] {
  const { size } = new Set(narrowable(groups.flatMap(({ grants }) => grants)));
  if (size === 0) return [];
  return [
    {
      id: 'make it safe',
      label: 'Make It Safe…',
      description: `narrows ${count(size, 'grant')}, after a preview`,
      icon: 'workspace-trusted',
      risk: 'safe',
      hover: ['Takes back the risky rules in one step. The preview says which prompts that costs.'],
      action: { command: 'grantwatch.makeItSafe' },
      grants: [],
    },
  ];
}

export function stakeRows(groups: readonly AtStake[], rows: ProblemRows): Row[] {
  let height = groups.length;
  return groups.map((group) => {
    const repeats = repeatsOf(group.problems);
    const rowsWhenOpen = Math.min(repeats.length, SHOWN_IN_A_GROUP + 1) + 1;
    height += rowsWhenOpen;
    return { ...groupRow(group, repeats, rows), expanded: height <= FIRST_SCREEN };
  });
}

function groupRow(group: AtStake, repeats: Repeat[], rows: ProblemRows): Row {
  const { title, meaning } = GROUPS[group.id];
  const row = rows.group(`stake ${group.id}`, title, ICONS[group.id], repeats);
  const description = `${amountOf(group)} · ${riskInWords(group)}`;
  return {
    ...row,
    description,
    count: group.problems.length,
    hover: [`${title} · ${description}`, meaning],
    children: once(() => [...firstFew(row.id, repeats, rows), ...fixOf(row, group)]),
  };
}

function amountOf({ id, problems }: AtStake): string {
  if (id === 'wider') return count(problems.length, 'change');
  const areGrants = id !== 'broken' && problems.every(([{ grant }]) => grant);
  return count(problems.length, areGrants ? 'grant' : 'finding');
}

/** The icon's colour says the same, but not to everyone. */
function riskInWords({ risk, problems }: AtStake): string {
  const worst = problems.filter(([lead]) => lead.risk === risk);
  return worst.length === problems.length ? `${risk} risk` : `${worst.length} of ${risk} risk`;
}

function firstFew(id: string, repeats: Repeat[], rows: ProblemRows): Row[] {
  // "1 more" would take as much room as the row that it hides.
  if (repeats.length <= SHOWN_IN_A_GROUP + 1) return rows.rows(id, repeats);

  const rest = repeats.slice(SHOWN_IN_A_GROUP);
  const more = rows.group(`${id} more`, `${rest.flat().length} more`, 'ellipsis', rest);
  const shown = rows.rows(id, repeats.slice(0, SHOWN_IN_A_GROUP));
  return [...shown, { ...more, description: undefined, risk: 'safe' }];
}

/** A row's own buttons show only under the pointer, so the fix is a row. */
function fixOf(row: Row, { id, problems }: AtStake): Row[] {
  const common = { id: `${row.id} fix`, risk: 'safe' as const, grants: [] };
  const { length } = id === 'broken' ? [] : narrowable(row.grants);
  if (length > 0) {
    return [
      {
        ...common,
        label: length === 1 ? 'Narrow this grant…' : `Narrow ${length} grants…`,
        icon: 'wand',
        hover: ['Keeps what your work needs, and takes the rest back. You see a preview first.'],
        action: { command: 'grantwatch.narrow', on: row },
      },
    ];
  }

  const advised = problems.flat().find(({ safer }) => safer);
  if (!advised) return [];
  const hover = [advised.title, `Safer: ${advised.safer}`];
  const label = `${problems.length > 1 ? 'Start here' : 'Fix'}: ${advised.safer}`;
  return [{ ...common, label, icon: 'lightbulb', hover, spot: advised }];
}
