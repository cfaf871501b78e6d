// What `protect` prints for a person.
import type { Cell, ProtectPlan, Row } from '../app/protect.ts';
import { groupBy, unique } from '../core/base/collections.ts';
import type { Place } from '../core/base/paths.ts';
import { BUILT_IN_NAMES, groups } from '../core/hazards/protection-groups.ts';
import { describeAction } from '../core/model/action.ts';
import { shownPath } from '../core/model/located.ts';

export const choiceLines = (): string[] => [
  'No protection is recorded here. Name those that you want, as in grantwatch protect secrets history:',
  ...builtInLines(),
  'Your own, for all projects, are set and shown with --user.',
];

export const builtInLines = (): string[] =>
  columns(BUILT_IN_NAMES.map((name) => [`  ${name}`, `Stops ${groups()[name].stops}`]));

/** Each part ends in an empty line. */
export const planLines = (plan: ProtectPlan): string[] =>
  [...guardParts(plan), sideEffectLines(plan), tableLines(plan), gapLines(plan), plan.notes]
    .filter((part) => part.length > 0)
    .flatMap((part) => [...part, '']);

function columns(rows: readonly string[][]): string[] {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
}

function guardParts({ rows }: ProtectPlan): string[][] {
  const added = rows.flatMap(({ cells }) => cells.flatMap((cell) => cell.added));
  return [...groupBy(added, ({ path }) => path)].map(([path, guards]) => [
    path,
    ...guards.map(({ effect, text }) => `  + ${effect.padEnd(4)} ${text}`),
  ]);
}

export function sideEffectLines({ sideEffects }: ProtectPlan): string[] {
  if (sideEffects.length === 0) return [];
  const alike = groupBy(sideEffects, ({ action, now }) => `${now} ${describeAction(action)}`);
  const rows = [...alike.values()].map((group) => {
    const [{ action, now }] = group as [(typeof group)[number]];
    const agents = group.map(({ agent }) => agent.name).join(', ');
    return [`  ${describeAction(action)}`, `${now === 'deny' ? 'refused' : 'asks'} in ${agents}`];
  });
  return ['The guards also stop harmless work, such as:', ...columns(rows)];
}

const titleOf = ({ name, verdict }: Row): string =>
  verdict === 'deny' ? `${name} (refused)` : name;

function cellText({ held, isUnknown, hasGuards, onlyAsks }: Cell): string {
  if (isUnknown) return 'unknown';
  if (held === 'gate') return hasGuards ? 'rules + gate' : 'gate';
  return onlyAsks ? 'rules, asking' : 'rules';
}

export function tableLines({ rows, agents }: ProtectPlan): string[] {
  return [
    ...columns([
      ['Held by', ...agents.map(({ name }) => name)],
      ...rows.map((row) => [titleOf(row), ...row.cells.map(cellText)]),
    ]),
    '',
    'With rules alone, the agent stops every spelling that we know, as its files have it start.',
    'The others need the gate, and so does a session that is started with its prompts off.',
  ];
}

/** One witness for each cell, under its agent. Those with the same reason share it. */
function gapLines({ rows, agents }: ProtectPlan): string[] {
  const lines = agents.flatMap((agent) => {
    const gaps = rows.flatMap(({ name, cells }) => {
      const [gap] = cells.find((cell) => cell.agent === agent)?.gaps ?? [];
      return gap ? { name, ...gap } : [];
    });
    if (gaps.length === 0) return [];
    const witnesses = gaps.map(({ name, witness, cause }) => [
      `    ${name}`,
      describeAction(witness),
      `(${cause})`,
    ]);
    return [
      `  ${agent.name}: ${unique(gaps.map(({ limit }) => limit)).join('; ')}`,
      ...columns(witnesses),
    ];
  });
  return lines.length > 0 ? ['Without the gate, these still run unasked:', ...lines] : [];
}

export function outcomeLines(plan: ProtectPlan, written: boolean, place: Place): string[] {
  const { fixes, rows, scope, refusals } = plan;
  const paths = fixes.map(({ source }) => shownPath(source, place)).join(', ');
  if (fixes.length > 0 && !written) return [`Nothing was written. Add --yes to write ${paths}.`];

  const unchanged = refusals.length > 0 ? 'Nothing was written.' : 'Nothing to change.';
  const lines = [written ? `Wrote ${paths}.` : unchanged];
  if (written && scope === 'project') {
    lines.push('Commit them, so that they hold for everyone.');
  }
  if (rows.some(({ cells }) => cells.some(({ held, hasGate }) => held === 'gate' && !hasGate))) {
    lines.push(`To close the gaps: grantwatch gate install${scope === 'user' ? ' --user' : ''}`);
  }
  return lines;
}
