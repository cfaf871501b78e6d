// An overview for the terminal: a line for each project, and the worst findings of the worst.
import { atLeast } from '../base/risk.ts';
import { count } from '../base/wording.ts';
import { briefLines } from './brief.ts';
import {
  HELD_IN_WORDS,
  type Overview,
  type ProjectStanding,
  outcomeOf,
  protectionTotals,
  protectionsByHeld,
  totalsInWords,
} from './overview.ts';
import { type Paint, painter } from './text.ts';

/** A longer path pushes its own line out, and not everyone's. */
const WIDEST_PATH = 48;
const PROJECTS_IN_DETAIL = 5;
const FINDINGS_IN_DETAIL = 2;

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** Nothing is known of it but that it has no permission files. */
const isBare = ({ files, excluded, briefs }: ProjectStanding): boolean =>
  files + excluded + briefs.length === 0;

export function overviewText(
  overview: Overview,
  options: { colour: boolean; all: boolean },
): string {
  const { projects, user } = overview;
  const { all } = options;
  const paint = painter(options.colour);
  const most = all ? Infinity : FINDINGS_IN_DETAIL;

  const inDetail = projects.filter(({ risk, briefs, accepted, error }, place) => {
    if (all || error !== undefined) return briefs.length + accepted.length > 0;
    return place < PROJECTS_IN_DETAIL && atLeast(risk, 'medium');
  });
  const blocks = [
    table(projects, all, paint),
    ...inDetail.map(({ path, briefs, accepted }) => [
      paint('bold', path),
      ...indented(briefLines(all ? [...briefs, ...accepted] : briefs, most, paint)),
    ]),
  ];
  if (user) {
    const heading = `${paint('bold', 'Your own files')}, for every project: ${outcomeOf(user)}`;
    blocks.push([heading, ...indented(briefLines(user.briefs, most, paint))]);
  }
  blocks.push([...protectionTotals(overview), ...totalsInWords(overview)]);

  const filled = blocks.filter((lines) => lines.length > 0);
  return `${filled.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function table(projects: readonly ProjectStanding[], all: boolean, paint: Paint): string[] {
  const listed = all ? projects : projects.filter((project) => !isBare(project));
  const width = Math.min(WIDEST_PATH, Math.max(0, ...listed.map(({ path }) => path.length)));
  const outcomeWidth = Math.max(0, ...listed.map((project) => outcomeOf(project).length));
  const lines = listed.map((project) => {
    const risk = paint(project.risk, project.risk.padEnd('medium'.length));
    const cells = [risk, project.path.padEnd(width), outcomeOf(project).padEnd(outcomeWidth)];
    return [...cells, protectionsCell(project)].join('  ').trimEnd();
  });

  const bare = projects.length - listed.length;
  const rest = `${count(bare, 'project has', 'projects have')} no permission files. --all lists them.`;
  return bare > 0 ? [...lines, paint('dim', rest)] : lines;
}

const protectionsCell = (project: ProjectStanding): string =>
  protectionsByHeld(project)
    .map(([held, names]) => `${HELD_IN_WORDS[held]}: ${names.join(', ')}`)
    .join('; ');
