// The report for a pull request. What is not folded fits on a screen, and the whole in a comment.
import { groupBy } from '../base/collections.ts';
import { atLeast } from '../base/risk.ts';
import { count } from '../base/wording.ts';
import { isGuardRule } from '../model/grant.ts';
import { whereOf } from '../model/located.ts';
import { type Repeat, repeatsOf } from '../rules/repeats.ts';
import { type Audit, type Problem, type RatedGrant, problemsOf } from '../rules/results.ts';
import { reveal } from '../secrets/mask.ts';
import { entry } from './markdown-entry.ts';
import { codeSpan, escaped } from './markdown-text.ts';
import { auditedAmong, inTurns, isUnaudited, tally, unauditedInWords } from './ranking.ts';

/** For the entries that are not folded. The headings take a few more. */
const LINES_ON_SCREEN = 18;
/** For what is folded. GitHub refuses a comment of more than 65,536 characters. */
const BYTES_IN_FOLDS = 45_000;

interface Extras {
  /** The folder's name, for the heading. */
  folder?: string;
  /** What limits the report. */
  note?: string;
}

/** A part of the report that the reader can open. */
interface Fold {
  summary: string;
  /** The lines of each thing in it, most important first. */
  items: string[][];
  open?: boolean;
}

const isWidening = ([[{ widening }]]: Repeat): boolean => widening !== undefined;
const isPressing = ([[{ risk }]]: Repeat): boolean => atLeast(risk, 'medium');
const leadOf = ([first]: Repeat): Problem => first;

/**
 * What widened, what else needs attention, and the inventory. `compared` says whether drift was
 * looked for.
 */
export function auditMarkdown(
  audit: Audit,
  compared: boolean,
  { folder, note }: Extras = {},
): string {
  const all = repeatsOf(problemsOf(auditedAmong(audit.findings)));
  const widened = all.filter(isWidening);
  const others = all.filter((each) => !isWidening(each) && isPressing(each));
  const shown = onScreen(all.filter(isPressing));
  const passesWidening = audit.accepted.some(({ widening }) => widening);
  const unchanged = passesWidening ? 'Only what is accepted got wider' : 'Nothing got wider';
  const unaudited = unauditedInWords(audit.findings);
  const clean = (words: string): string =>
    unaudited ? `${words}, but ${unaudited}.` : `${words}.`;
  const isClean = (compared ? widened : others).length === 0;

  return [
    folder === undefined ? '## Agent permissions' : `## Agent permissions: ${escaped(folder)}`,
    '',
    ...(note ? [note, ''] : []),
    ...section('Widened', widened, shown, compared ? clean(unchanged) : undefined),
    ...section(
      'Needs attention',
      others,
      shown,
      compared ? undefined : clean('Nothing needs attention'),
    ),
    ...(unaudited && !isClean ? [`${unaudited}.`, ''] : []),
    ...folded([
      ...foldedProblems(all, shown),
      blindSpots(audit),
      ...acceptances(audit),
      inventory(audit),
    ]),
  ].join('\n');
}

/** The worst that fit. */
function onScreen(repeats: readonly Repeat[]): Set<Repeat> {
  const shown = new Set<Repeat>();
  let lines = 0;
  for (const repeat of inTurns(repeats)) {
    lines += entry(repeat).length;
    if (lines > LINES_ON_SCREEN) break;
    shown.add(repeat);
  }
  return shown;
}

function section(heading: string, all: Repeat[], shown: Set<Repeat>, whenEmpty?: string): string[] {
  if (all.length === 0) return whenEmpty ? [whenEmpty, ''] : [];
  const entries = all.filter((each) => shown.has(each));
  if (entries.length === all.length) {
    return [`### ${heading} (${all.length})`, '', ...entries.flatMap(entry), ''];
  }
  const counted = [`### ${heading} (${all.length}): ${tally(all.map(leadOf))}`, ''];
  return entries.length > 0 ? [...counted, ...entries.flatMap(entry), ''] : counted;
}

function foldedProblems(all: Repeat[], shown: Set<Repeat>): Fold[] {
  const pressing = all.filter((each) => isPressing(each) && !shown.has(each));
  const small = all.filter((each) => !isPressing(each) && isWidening(each)).map(entry);
  const minor = all.filter((each) => !isPressing(each) && !isWidening(each)).map(entry);

  // Where a few small widenings are the whole news, the reader need not click to see them.
  const open = shown.size === 0 && small.flat().length <= LINES_ON_SCREEN;
  return [
    {
      summary: `${pressing.length} more: ${tally(pressing.map(leadOf))}`,
      items: pressing.map(entry),
    },
    { summary: count(small.length, 'low-risk widening'), items: small, open },
    { summary: count(minor.length, 'minor note'), items: minor },
  ];
}

function blindSpots({ findings }: Audit): Fold {
  const items = findings
    .filter(isUnaudited)
    .map((each) => [
      `- ${codeSpan(whereOf(each))} · ${codeSpan(each.title)}: ${escaped(each.detail)}`,
    ]);
  return { summary: `${items.length} not audited`, items };
}

function acceptances({ accepted, stale }: Audit): Fold[] {
  const problems = problemsOf(accepted);
  return [
    {
      summary: count(
        stale.length,
        'acceptance that no longer matches',
        'acceptances that no longer match',
      ),
      items: stale.map((each) => [`- ${codeSpan(whereOf(each))} · ${codeSpan(each.about)}`]),
    },
    {
      summary: `${problems.length} accepted: ${tally(problems)}`,
      items: repeatsOf(problems).map(entry),
    },
  ];
}

function inventory({ grants, sources }: Audit): Fold {
  const items = [...groupBy(grants, ({ path }) => path).values()].flatMap((own) =>
    own.map((grant, index) => (index === 0 ? [...tableHead(grant), row(grant)] : [row(grant)])),
  );
  const summary = `Inventory: ${count(grants.length, 'grant')} in ${count(sources.length, 'file')}`;
  return { summary, items };
}

const tableHead = ({ source, path }: RatedGrant): string[] => [
  '',
  `**${source.agent.name}** · ${codeSpan(reveal(path))}`,
  '',
  '| Line | Effect | Grant | Risk |',
  '| --: | --- | --- | --- |',
];

function row({ line, grant, risk }: RatedGrant): string {
  const shownRisk = isGuardRule(grant) ? '' : risk;
  // In a table, a pipe ends the cell even inside a code span.
  const text = codeSpan(grant.text).replaceAll('|', '\\|');
  return `| ${line} | ${grant.effect} | ${text} | ${shownRisk} |`;
}

/** The folds share their room, and the earlier ones take what they need first. */
function folded(folds: Fold[]): string[] {
  const encoder = new TextEncoder();
  let room = BYTES_IN_FOLDS;
  const fits = (item: string[]): boolean => {
    if (room > 0) room -= encoder.encode(`${item.join('\n')}\n`).length;
    return room > 0;
  };

  return folds
    .filter(({ items }) => items.length > 0)
    .flatMap(({ summary, items, open }) => {
      const kept = items.filter(fits);
      const leftOut = items.length - kept.length;
      const rest = `No room for ${leftOut} of these. \`--format json\` lists them all.`;
      return [
        open ? '<details open>' : '<details>',
        `<summary>${summary}</summary>`,
        '',
        ...kept.flat(),
        ...(leftOut > 0 ? ['', rest] : []),
        '',
        '</details>',
        '',
      ];
    });
}
