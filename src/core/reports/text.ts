import type { Explanation } from '../audit/explain.ts';
import { groupBy, unique } from '../base/collections.ts';
import { atLeast } from '../base/risk.ts';
import { clip, count } from '../base/wording.ts';
import { verdictInWords } from '../model/agent.ts';
import { whereOf } from '../model/located.ts';
import { describePlugin } from '../model/plugin.ts';
import { agentsOf } from '../model/source.ts';
import { type Repeat, repeatsOf } from '../rules/repeats.ts';
import { type Audit, type Finding, type Problem, addsTo, problemsOf } from '../rules/results.ts';
import { reveal } from '../secrets/mask.ts';
import {
  acceptedInWords,
  auditedAmong,
  inTurns,
  isUnaudited,
  outcomeInWords,
  tally,
} from './ranking.ts';

export interface TextOptions {
  colour: boolean;
  /** Every finding in full, not just the few that matter most. */
  all: boolean;
  /** The closing line when there are no findings. */
  whenClean: string;
}

const LEADING = 10;
const CODES = { high: '1;31', medium: '33', low: '36', safe: '32', bold: '1', dim: '2' };
/** Up to this many agents are named in the closing line. */
const MAX_NAMED_AGENTS = 3;
/** So many further places of one problem are named. */
const MAX_PLACES = 5;

export type Paint = (style: keyof typeof CODES, text: string) => string;

export function painter(colour: boolean): Paint {
  return (style, text) => (colour ? `\u001b[${CODES[style]}m${text}\u001b[0m` : text);
}

export function auditText(audit: Audit, { colour, all, whenClean }: TextOptions): string {
  const paint = painter(colour);
  const repeats = repeatsOf(problemsOf(auditedAmong(audit.findings)));
  const problems = repeats.map(([first]) => first);
  const leading = all ? repeats : inTurns(repeats.filter(isWorthLeading)).slice(0, LEADING);
  const shown = new Set(leading.map(([first]) => first));
  const rest = problems.filter((problem) => !shown.has(problem));

  const lines = repeats
    .filter(([first]) => shown.has(first))
    .flatMap((repeat) => problemLines(repeat, paint, all));
  if (rest.length > 0) {
    const amount = leading.length > 0 ? `${rest.length} more` : count(rest.length, 'minor note');
    lines.push(`${amount}, which --all shows:`, ...tallyByFile(rest, paint), '');
  }

  lines.push(...unauditedLines(audit, all, paint));
  if (all) lines.push(...acceptedLines(audit, paint));
  lines.push(...staleLines(audit, all, paint));

  const outcome = outcomeInWords(problems, audit, whenClean);
  lines.push([outcome, ...acceptedInWords(audit), `${whatWasRead(audit)}.`].join('. '), '');
  return lines.join('\n');
}

const isWorthLeading = ([[{ risk, rule, plugin }]]: Repeat): boolean => {
  if (atLeast(risk, 'medium') || rule === 'widened') return true;
  return rule !== 'runs-command' && !plugin;
};

function problemLines([[lead, ...others], ...again]: Repeat, paint: Paint, all = true): string[] {
  const heading = [
    paint('bold', whereOf(lead)),
    paint(lead.risk, lead.risk),
    lead.rule,
    clip(lead.title, 160),
  ];
  const lines = [heading.join('  '), `  ${clip(lead.detail, 400)}`];
  if (lead.plugin) lines.push(`  in the ${describePlugin(lead.plugin)}`);
  for (const other of others) {
    if (addsTo(lead, other)) lines.push(`  ${other.rule}: ${clip(other.detail, 400)}`);
  }
  const named = all || again.length <= MAX_PLACES + 1 ? again : again.slice(0, MAX_PLACES);
  for (const [place] of named) lines.push(`  also in ${placeOf(place, lead)}`);
  const unnamed = again.length - named.length;
  if (unnamed > 0) lines.push(`  and in ${unnamed} more places, which --all shows`);
  if (lead.acceptedBecause) lines.push(`  accepted: ${clip(lead.acceptedBecause, 400)}`);
  if (lead.safer) lines.push(paint('dim', `  safer: ${clip(lead.safer, 200)}`));
  return [...lines, ''];
}

/** Those of which the same is said stand together. */
function unauditedLines({ findings }: Audit, all: boolean, paint: Paint): string[] {
  const unaudited = findings.filter(isUnaudited);
  const shown = all ? unaudited : unaudited.slice(0, LEADING);
  const lines = [...groupBy(shown, ({ detail }) => detail)].flatMap(([detail, alike]) => [
    ...alike.map(
      (each) => `${paint('bold', whereOf(each))}  ${each.rule}  ${clip(each.title, 160)}`,
    ),
    `  ${clip(detail, 400)}`,
    '',
  ]);
  const rest = unaudited.length - shown.length;
  return rest > 0 ? [...lines, `${rest} more not audited, which --all shows`, ''] : lines;
}

function acceptedLines({ accepted }: Audit, paint: Paint): string[] {
  const lines = [...groupBy(problemsOf(accepted), ([lead]) => lead.acceptedBecause)];
  return lines.flatMap(([reason = '', problems]) => [
    `Accepted: ${clip(reason, 400)}`,
    ...problems.map(
      ([lead]) => `  ${whereOf(lead)}  ${paint(lead.risk, lead.risk)}  ${clip(lead.title, 160)}`,
    ),
    '',
  ]);
}

function staleLines({ stale }: Audit, all: boolean, paint: Paint): string[] {
  if (stale.length === 0) return [];
  const shown = all ? stale : stale.slice(0, LEADING);
  const rest = stale.length - shown.length;
  return [
    `${count(stale.length, 'acceptance no longer matches', 'acceptances no longer match')} a finding, and can be deleted:`,
    ...shown.map((entry) => `  ${paint('bold', whereOf(entry))}  ${clip(entry.about, 200)}`),
    ...(rest > 0 ? [`  and ${rest} more, which --all shows`] : []),
    '',
  ];
}

/** With its own text, where another agent spells the rule differently. */
function placeOf(place: Finding, lead: Finding): string {
  if (place.title === lead.title) return whereOf(place);
  return `${whereOf(place)}  ${clip(place.title, 160)}`;
}

function tallyByFile(problems: Problem[], paint: Paint): string[] {
  const files = [
    ...groupBy(problems, ([{ path, plugin }]) => (plugin ? describePlugin(plugin) : path)),
  ];
  const lines = files
    .slice(0, LEADING)
    .map(([path, own]) => `  ${reveal(path)}  ${paint('dim', tally(own))}`);
  const hasPlugins = problems.some(([{ plugin }]) => plugin);
  const noun = hasPlugins ? 'other place' : 'other file';
  if (files.length > LEADING) lines.push(`  and ${count(files.length - LEADING, noun)}`);
  return lines;
}

function whatWasRead({ grants, sources, excluded }: Audit): string {
  const agents = unique(sources.flatMap(agentsOf).map(({ name }) => name));
  let text = `Read ${count(grants.length, 'grant')} in ${count(sources.length, 'file')}`;
  if (agents.length > 0 && agents.length <= MAX_NAMED_AGENTS) text += ` (${agents.join(', ')})`;
  if (excluded > 0) text += `, and left out ${excluded} by the setting exclude`;
  return text;
}

export function explanationText(
  { action, risk, reasons, answers }: Explanation,
  colour: boolean,
): string {
  const paint = painter(colour);
  const width = Math.max(...answers.map(({ agent }) => agent.name.length)) + 2;
  const rows = answers.flatMap((answer) => {
    const { agent, verdict } = answer;
    const style = verdict === 'allow' && atLeast(risk, 'medium') ? risk : 'bold';
    return [
      agent.name.padEnd(width) + paint(style, verdictInWords(answer)),
      ...notesOn(answer, paint).map((note) => ' '.repeat(width) + note),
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

function notesOn(answer: Explanation['answers'][number], paint: Paint): string[] {
  const { part, because, builtIn, dropped, dependsOn } = answer;
  const notes: string[] = [];
  if (part) notes.push(`decided by the part: ${part}`);
  for (const cause of because) notes.push(`${whereOf(cause)}  ${clip(cause.text, 120)}`);
  if (builtIn) notes.push(`built in: ${builtIn}`);
  for (const spot of dropped) {
    notes.push(`${whereOf(spot)}  has an error, so the agent ignores this file`);
  }
  for (const unseen of dependsOn) notes.push(paint('dim', `depends on ${unseen}`));
  return notes;
}
