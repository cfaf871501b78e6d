import { groupBy } from '../base/collections.ts';
import { atLeast } from '../base/risk.ts';
import { count } from '../base/wording.ts';
import { describeAction } from '../model/action.ts';
import { isGuardRule } from '../model/grant.ts';
import { whereOf } from '../model/located.ts';
import {
  type Audit,
  type Finding,
  type Problem,
  type RatedGrant,
  problemsOf,
} from '../rules/results.ts';
import { reveal } from '../secrets/mask.ts';
import { codeSpan, escaped } from './markdown-text.ts';

/** In a table, a pipe ends the cell even inside a code span. */
const cell = (text: string): string => codeSpan(text).replaceAll('|', '\\|');

const folded = (summary: string, lines: string[]): string[] => [
  '<details>',
  `<summary>${summary}</summary>`,
  '',
  ...lines,
  '',
  '</details>',
  '',
];

interface Extras {
  /** The folder's name, for the heading. */
  folder?: string;
  /** What limits the report. */
  note?: string;
}

/**
 * A report for a pull request: what widened, what else needs attention, and the inventory.
 * `compared` says whether drift was looked for.
 */
export function auditMarkdown(
  audit: Audit,
  compared: boolean,
  { folder, note }: Extras = {},
): string {
  const problems = problemsOf(audit.findings);
  const widened = problems.filter(([{ widening }]) => widening);
  const others = problems.filter(([{ widening }]) => !widening);
  const pressing = others.filter(([{ risk }]) => atLeast(risk, 'medium'));
  const minor = others.filter(([{ risk }]) => !atLeast(risk, 'medium'));

  return [
    folder === undefined ? '## Agent permissions' : `## Agent permissions: ${escaped(folder)}`,
    '',
    ...(note ? [note, ''] : []),
    ...section('Widened', widened, compared ? 'Nothing got wider.' : undefined),
    ...section('Needs attention', pressing, compared ? undefined : 'Nothing needs attention.'),
    ...minorNotes(minor),
    ...inventory(audit),
  ].join('\n');
}

function section(heading: string, problems: Problem[], whenEmpty?: string): string[] {
  if (problems.length === 0) return whenEmpty ? [whenEmpty, ''] : [];
  return [`### ${heading} (${problems.length})`, '', ...problems.flatMap(entry), ''];
}

function minorNotes(problems: Problem[]): string[] {
  if (problems.length === 0) return [];
  return folded(count(problems.length, 'minor note'), problems.flatMap(entry));
}

function entry([lead]: Problem): string[] {
  const { risk, title, detail, safer, policy } = lead;
  const quotations = quotationsOf(lead);
  const lines = [
    `- **${risk}** · ${policy.agent.name} · ${codeSpan(whereOf(lead))} · ${codeSpan(title)}`,
    `  - ${capitalised(escaped(detail, quotations))}`,
  ];
  if (safer) lines.push(`  - Safer: ${escaped(safer, quotations)}`);
  return lines;
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The witness and the grants that a finding's sentences may name. */
function quotationsOf({ witness, grant, widening }: Finding): string[] {
  const grants = [grant, widening?.before, widening?.after];
  const texts: string[] = grants.flatMap((each) => each?.text ?? []);
  return witness ? [describeAction(witness), ...texts] : texts;
}

function inventory({ grants, sources }: Audit): string[] {
  if (grants.length === 0) return [];
  const tables = [...groupBy(grants, ({ path }) => path)].flatMap(([path, own]) => [
    `**${own[0]?.source.agent.name}** · ${codeSpan(reveal(path))}`,
    '',
    '| Line | Effect | Grant | Risk |',
    '| --: | --- | --- | --- |',
    ...own.map(row),
    '',
  ]);
  const summary = `Inventory: ${count(grants.length, 'grant')} in ${count(sources.length, 'file')}`;
  return folded(summary, tables.slice(0, -1));
}

function row({ line, grant, risk }: RatedGrant): string {
  const shownRisk = isGuardRule(grant) ? '' : risk;
  return `| ${line} | ${grant.effect} | ${cell(grant.text)} | ${shownRisk} |`;
}
