// A plan of protections in words. It shows rules and not the files' lines, which may hold secrets.
import type { ProtectPlan } from '../app/protect.ts';
import { groupBy } from '../core/base/collections.ts';
import type { Place } from '../core/base/paths.ts';
import { count, listSome } from '../core/base/wording.ts';
import { configIn } from '../core/agents/grantwatch/config.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { describeAction } from '../core/model/action.ts';
import { shownPath } from '../core/model/located.ts';
import { mask } from '../core/secrets/mask.ts';
import type { Choice, Sheet } from './refactor-preview.ts';

/** One sheet with a choice for each file, so that one tick can take them all. */
export function sheetOfPlan(plan: ProtectPlan, place: Place): Sheet<Fix> {
  const names = plan.rows.map(({ name }) => name).join(', ');
  return {
    title: 'Protections',
    heading: [`Protecting ${names}.`, ...sideEffectLines(plan), ...gapLines(plan)].map(mask),
    choices: plan.fixes.map((fix) => choiceOf(fix, plan, place)),
  };
}

function sideEffectLines({ sideEffects }: ProtectPlan): string[] {
  const alike = groupBy(sideEffects, ({ action, now }) => {
    return `${describeAction(action)} ${now === 'deny' ? 'is refused' : 'asks'}`;
  });
  const lines = [...alike].map(([what, group]) => {
    return `    ${what} in ${group.map(({ agent }) => agent.name).join(', ')}`;
  });
  return lines.length > 0 ? ['', 'The guards also stop harmless work, such as:', ...lines] : [];
}

function gapLines({ rows }: ProtectPlan): string[] {
  const lines = rows.flatMap(({ name, cells }) =>
    cells.flatMap(({ agent, gaps: [gap] }) =>
      gap ? `    ${name} in ${agent.name}: ${describeAction(gap.witness)}` : [],
    ),
  );
  return lines.length > 0 ? ['', 'Only the gate can stop these:', ...lines] : [];
}

function choiceOf(fix: Fix, plan: ProtectPlan, place: Place): Choice<Fix> {
  const path = mask(shownPath(fix.source, place));
  const isSettings = fix.source.agent.id === 'grantwatch';
  const { outcome, details } = isSettings ? recording(fix, plan) : guarding(path, plan);
  return {
    value: fix,
    label: path,
    description: outcome,
    heading: fix.source.agent.name,
    before: '',
    after: [`${path} ${outcome}`, ...details.map((line) => `    ${line}`)],
  };
}

interface Words {
  outcome: string;
  details: string[];
}

function recording({ source }: Fix, { rows }: ProtectPlan): Words {
  const old = configIn(source).protections;
  const names = rows
    .filter((row) => !old.some(({ name, verdict }) => name === row.name && verdict === row.verdict))
    .map(({ name, verdict }) => (verdict === 'deny' ? `${name} (refused)` : name));
  return { outcome: `records ${names.join(', ')}`, details: [] };
}

function guarding(path: string, { rows }: ProtectPlan): Words {
  const guards = rows.flatMap(({ name, cells }) =>
    cells
      .flatMap(({ added }) => added)
      .flatMap((each) => (each.path === path ? { name, ...each } : [])),
  );
  const names = [...groupBy(guards, ({ name }) => name).keys()];
  return {
    outcome: `gains ${count(guards.length, 'guard')} for ${listSome(names, 5)}`,
    details: guards.map(({ effect, text }) => `${effect} ${text}`),
  };
}
