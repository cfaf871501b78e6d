import { groupBy } from '../base/collections.ts';
import { atLeast } from '../base/risk.ts';
import { count } from '../base/wording.ts';
import { describeAction } from '../model/action.ts';
import { whereOf } from '../model/located.ts';
import { type Audit, type Problem, problemsOf } from '../rules/results.ts';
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

function entry([lead]: Problem): string[] {
  const { risk, title, detail, witness, safer, policy } = lead;
  const proof = witness && describeAction(witness);
  const [head = '', ...tail] = proof && detail.includes(proof) ? detail.split(proof) : [detail];
  return [
    `- **${risk}** · ${policy.agent.name} · ${codeSpan(whereOf(lead))} · ${codeSpan(title)}`,
    `  - ${escaped(head.charAt(0).toUpperCase() + head.slice(1))}${proof && tail.length > 0 ? codeSpan(proof) + escaped(tail.join(proof)) : ''}`,
    ...(safer ? [`  - Safer: ${escaped(safer)}`] : []),
  ];
}

/** A report for a pull request: what widened, what else needs attention, and the inventory. `compared` says whether drift was looked for. */
export function auditMarkdown({ findings, grants, sources }: Audit, compared: boolean): string {
  const problems = problemsOf(findings);
  const widened = problems.filter(([{ widening }]) => widening);
  const others = problems.filter(([{ widening }]) => !widening);
  const [pressing, minor] = [
    others.filter(([{ risk }]) => atLeast(risk, 'medium')),
    others.filter(([{ risk }]) => !atLeast(risk, 'medium')),
  ];
  const section = (heading: string, own: Problem[]): string[] =>
    own.length > 0 ? [`### ${heading} (${own.length})`, '', ...own.flatMap(entry), ''] : [];
  const inventory = [...groupBy(grants, ({ path }) => path)].flatMap(([path, own]) => [
    `**${own[0]?.source.agent.name}** · ${codeSpan(reveal(path))}`,
    '',
    '| Line | Effect | Grant | Risk |',
    '| --: | --- | --- | --- |',
    ...own.map(
      ({ line, grant, risk }) =>
        `| ${line} | ${grant.effect} | ${cell(grant.text)} | ${grant.effect === 'ask' || grant.effect === 'deny' ? '' : risk} |`,
    ),
    '',
  ]);
  return [
    '## Agent permissions',
    '',
    ...(compared && widened.length === 0
      ? ['Nothing got wider.', '']
      : section('Widened', widened)),
    ...(compared || pressing.length > 0
      ? section('Needs attention', pressing)
      : ['Nothing needs attention.', '']),
    ...(minor.length > 0 ? folded(count(minor.length, 'minor note'), minor.flatMap(entry)) : []),
    ...(grants.length > 0
      ? folded(
          `Inventory: ${count(grants.length, 'grant')} in ${count(sources.length, 'file')}`,
          inventory.slice(0, -1),
        )
      : []),
  ].join('\n');
}
