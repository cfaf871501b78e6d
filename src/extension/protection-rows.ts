// The Protections group of the Audit view: each protection, and below it each agent.
import type { Cell, Row as Protection, ShownGap } from '../app/protect.ts';
import { unique } from '../core/base/collections.ts';
import { once } from '../core/base/memo.ts';
import type { Risk } from '../core/base/risk.ts';
import { count, listSome } from '../core/base/wording.ts';
import { groups, isBuiltIn } from '../core/hazards/protection-groups.ts';
import { describeAction } from '../core/model/action.ts';
import { mask } from '../core/secrets/mask.ts';
import type { HookState } from '../gate/install/status.ts';
import { isStopped } from './gate-wording.ts';
import type { Table } from './protection-tables.ts';
import { type Row, worstOf } from './row.ts';

/** How a protection stands in one agent. With `open` it needs the gate, which is not live there. */
type State = 'failing' | 'open' | 'gate' | 'rules';

const RISKS: Record<State, Risk> = { failing: 'high', open: 'medium', gate: 'safe', rules: 'safe' };

const hooksOf = ({ agent }: Cell, { hooks }: Table): HookState[] =>
  hooks.filter((hook) => hook.agent === agent.id);

function stateOf(cell: Cell, table: Table): State {
  if (cell.failure) return 'failing';
  if (cell.held === 'rules') return 'rules';
  return hooksOf(cell, table).every(isStopped) ? 'open' : 'gate';
}

export function protectionRows(tables: readonly Table[]): Row[] {
  if (tables.length === 0) return [];
  const hasManyFolders = tables.filter(({ scope }) => scope === 'project').length > 1;
  const rows = tables.flatMap((table) => rowsOf(table, hasManyFolders));
  const risk = worstOf(rows);
  return [
    {
      id: 'protections',
      label: 'Protections',
      icon: 'shield',
      description: summaryOf(tables),
      risk,
      expanded: true,
      children: () => rows,
      grants: [],
      offers: ['protect'],
    },
  ];
}

function summaryOf(tables: readonly Table[]): string {
  if (tables.some(({ fault }) => fault)) return 'cannot be checked';
  if (tables.some(({ plan }) => !plan)) return 'checking…';

  const states = tables.flatMap((table) =>
    (table.plan?.rows ?? []).map(({ cells }) => cells.map((cell) => stateOf(cell, table))),
  );
  const amountOf = (state: State): number => states.filter((each) => each.includes(state)).length;
  if (amountOf('failing') > 0) return `${amountOf('failing')} of ${states.length} not holding`;
  if (amountOf('open') > 0) return count(amountOf('open'), 'needs the gate', 'need the gate');
  return count(states.length, 'holds', 'hold');
}

function rowsOf(table: Table, namesFolder: boolean): Row[] {
  const { folder, scope, plan, fault } = table;
  const id = `protections ${scope} ${folder.project.root}`;
  if (fault) return [{ id, label: mask(fault), risk: 'medium', hover: [mask(fault)], grants: [] }];

  const projects = namesFolder ? folder.name : undefined;
  const owner = scope === 'user' ? 'yours' : projects;
  return (plan?.rows ?? []).map((protection) => {
    const { name, verdict, cells } = protection;
    const cellRow = (cell: Cell): Row => ({
      id: `${id} ${name} ${cell.agent.id}`,
      label: cell.agent.name,
      risk: RISKS[stateOf(cell, table)],
      spot: protection.entries[0],
      grants: [],
      target: table,
      ...wordsOn(cell, table),
    });
    const notes = [owner, verdict === 'deny' && 'refused', standingOf(cells, table)];
    return {
      id: `${id} ${name}`,
      label: mask(name),
      description: notes.filter(Boolean).join(' · '),
      risk: worstOf(cells.map((cell) => ({ risk: RISKS[stateOf(cell, table)] }))),
      hover: hoverOn(protection),
      children: once(() => cells.map(cellRow)),
      grants: [],
      target: table,
      offers: cells.some(({ failure }) => failure) ? ['reapply'] : [],
    };
  });
}

function standingOf(cells: readonly Cell[], table: Table): string {
  const agentsIn = (state: State): string[] =>
    cells.filter((cell) => stateOf(cell, table) === state).map(({ agent }) => agent.name);
  const [failing, open, gated] = [agentsIn('failing'), agentsIn('open'), agentsIn('gate')];
  if (failing.length > 0) return `does not hold in ${listSome(failing, 2)}`;
  if (open.length > 0) return `needs the gate in ${listSome(open, 2)}`;
  return gated.length > 0 ? 'held, with the gate' : 'held by own rules';
}

/** What it stops, as a sentence. */
export function describeProtection(name: string, entries: Protection['entries']): string {
  const listed = entries.flatMap(({ commands, reads, edits }) => [
    ...commands,
    ...reads.map((path) => `reading ${path}`),
    ...edits.map((path) => `changing ${path}`),
  ]);
  const builtIn = isBuiltIn(name) ? [groups()[name].stops] : [];
  return mask(`Stops ${listSome([...builtIn, ...listed], 5)}.`);
}

function hoverOn({ name, verdict, entries }: Protection): string[] {
  const how = verdict === 'deny' ? 'That is refused.' : 'A person decides.';
  const reasons = entries.flatMap(({ reason }) => reason ?? []).map(mask);
  return [`${describeProtection(name, entries)} ${how}`, ...reasons];
}

const gapInFull = ({ witness, reason }: ShownGap): string =>
  `${describeAction(witness)} (${reason})`;

function wordsOn(cell: Cell, table: Table): Pick<Row, 'description' | 'hover' | 'icon' | 'offers'> {
  const { agent, failure, gaps, onlyAsks } = cell;
  const [gap] = gaps;
  if (failure) {
    return {
      description: `does not hold · ${describeAction(failure.witness)}`,
      hover: [`By the rules of ${agent.name}, this runs unasked:`, gapInFull(failure)],
      offers: ['reapply'],
    };
  }
  if (!gap) {
    const hover = [`The rules of ${agent.name} stop every spelling that we know.`];
    if (onlyAsks) hover.push('They can only ask. It takes the gate to refuse.');
    return { description: onlyAsks ? 'own rules, which only ask' : 'own rules', hover };
  }

  const witness = describeAction(gap.witness);
  const hover = ['Without the gate, this runs unasked:', ...gaps.map(gapInFull)];
  if (stateOf(cell, table) === 'gate') {
    return { description: `gate, installed · ${witness}`, hover, icon: 'lock' };
  }
  const obstacles = unique(hooksOf(cell, table).flatMap((hook) => hook.obstacles));
  if (obstacles.length === 0) {
    return { description: `gate, not installed · ${witness}`, hover, offers: ['ungated'] };
  }
  hover.push(`The gate is not live: ${obstacles.join('; ')}.`);
  return { description: `gate, not live · ${witness}`, hover };
}
