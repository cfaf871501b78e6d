import type { Explanation } from '../audit/explain.ts';
import { groupBy } from '../base/collections.ts';
import { type Risk, atLeast, rank, risks } from '../base/risk.ts';
import { clip, count } from '../base/wording.ts';
import { verdictInWords } from '../model/agent.ts';
import { whereOf } from '../model/located.ts';
import { type Audit, type Problem, addsTo, problemsOf } from '../rules/results.ts';
import { reveal } from '../secrets/mask.ts';

export interface TextOptions {
  colour: boolean;
  /** Every finding in full, not just the few that matter most. */
  all: boolean;
  /** The closing line when there are no findings. */
  whenClean: string;
}

const LEADING = 10;
const CODES = { high: '1;31', medium: '33', low: '36', safe: '32', bold: '1', dim: '2' };

const painter =
  (colour: boolean) =>
  (style: keyof typeof CODES, text: string): string =>
    colour ? `\u001b[${CODES[style]}m${text}\u001b[0m` : text;

export function auditText(
  { sources, excluded, grants, findings }: Audit,
  { colour, all, whenClean }: TextOptions,
): string {
  const paint = painter(colour);
  const problems = problemsOf(findings);
  const leading = all ? problems : mostPressing(problems);
  const rest = all ? [] : problems.filter((problem) => !leading.includes(problem));
  const lines = leading.flatMap(([lead, ...others]) => [
    `${paint('bold', whereOf(lead))}  ${paint(lead.risk, lead.risk)}  ${lead.rule}  ${clip(lead.title, 160)}`,
    `  ${clip(lead.detail, 400)}`,
    ...others
      .filter((other) => addsTo(lead, other))
      .map((other) => `  ${other.rule}: ${clip(other.detail, 400)}`),
    ...(lead.safer ? [paint('dim', `  safer: ${clip(lead.safer, 200)}`)] : []),
    '',
  ]);
  if (rest.length > 0) {
    const files = [...groupBy(rest, ([{ path }]) => path)];
    lines.push(
      `${leading.length > 0 ? `${rest.length} more` : count(rest.length, 'minor note')}, which --all shows:`,
    );
    lines.push(
      ...files
        .slice(0, LEADING)
        .map(([path, own]) => `  ${reveal(path)}  ${paint('dim', tally(own))}`),
      ...(files.length > LEADING ? [`  and ${count(files.length - LEADING, 'other file')}`] : []),
      '',
    );
  }
  const agents = new Set(sources.map(({ agent }) => agent.name));
  const inventory = `${count(grants.length, 'grant')} in ${count(sources.length, 'file')}${agents.size > 0 && agents.size <= 3 ? ` (${[...agents].join(', ')})` : ''}`;
  return [
    ...lines,
    `${problems.length > 0 ? `${count(problems.length, 'finding')}: ${tally(problems)}` : whenClean}. Read ${inventory}${excluded > 0 ? `, and left out ${excluded} by the setting exclude` : ''}.`,
    '',
  ].join('\n');
}

/** The worst few, taking turns between files within a risk so that one long file does not crowd out the others. */
function mostPressing(problems: Problem[]): Problem[] {
  const turns = new Map<string, number>();
  const ranked = problems
    .filter(([{ risk, rule }]) => atLeast(risk, 'medium') || rule !== 'runs-command')
    .map((problem) => {
      const [{ path, risk }] = problem;
      const turn = turns.get(path + risk) ?? 0;
      turns.set(path + risk, turn + 1);
      return { problem, order: turn - rank(risk) * 1e6 };
    });
  const chosen = new Set(
    ranked
      .sort((a, b) => a.order - b.order)
      .slice(0, LEADING)
      .map(({ problem }) => problem),
  );
  return problems.filter((problem) => chosen.has(problem));
}

function tally(problems: Problem[]): string {
  const amount = (risk: Risk): number => problems.filter(([lead]) => lead.risk === risk).length;
  return [...risks]
    .reverse()
    .filter((risk) => amount(risk) > 0)
    .map((risk) => `${amount(risk)} ${risk}`)
    .join(', ');
}

export function explanationText(
  { action, risk, reasons, answers }: Explanation,
  colour: boolean,
): string {
  const paint = painter(colour);
  const width = Math.max(...answers.map(({ agent }) => agent.name.length)) + 2;
  const rows = answers.flatMap((answer) => {
    const { agent, verdict, part, because, builtIn, dependsOn, dropped } = answer;
    const notes = [
      ...(part ? [`decided by the part: ${part}`] : []),
      ...because.map((cause) => `${whereOf(cause)}  ${clip(cause.text, 120)}`),
      ...(builtIn ? [`built in: ${builtIn}`] : []),
      ...dropped.map((spot) => `${whereOf(spot)}  has an error, so the agent ignores this file`),
      ...dependsOn.map((unseen) => paint('dim', `depends on ${unseen}`)),
    ];
    const style = verdict === 'allow' && atLeast(risk, 'medium') ? risk : 'bold';
    return [
      agent.name.padEnd(width) + paint(style, verdictInWords(answer)),
      ...notes.map((note) => ' '.repeat(width) + note),
    ];
  });
  return [
    paint('bold', action),
    `${paint(risk, risk)}: ${reasons.join('; ')}`,
    '',
    ...rows,
    '',
  ].join('\n');
}
