// What an overview holds, and what its three formats say alike.
import { type Risk, risks } from '../base/risk.ts';
import { count } from '../base/wording.ts';
import { type Brief, tallyOf } from './brief.ts';
import { jsonInPieces, listMember } from './json.ts';

/** What is kept of one audit. Every text in it is masked. */
export interface Standing {
  /** That of the worst finding. */
  risk: Risk;
  /** As `scan` gives them in JSON. */
  findings: object[];
  briefs: Brief[];
  files: number;
  /** How many more files there are, which `exclude` leaves out. */
  excluded: number;
  /** How many problems are accepted, and so not among the findings. */
  accepted: number;
  /** Why the audit is incomplete. It is among the findings too. */
  error?: string;
}

export interface ProjectStanding extends Standing {
  path: string;
}

export interface Overview {
  /** Worst first. */
  projects: ProjectStanding[];
  /** The user's and the administrator's files, unless they were left out. */
  user?: Standing;
}

export function totalsOf({ projects }: Overview): Record<Risk | 'incomplete', number> {
  const at = (risk: Risk): number => projects.filter((each) => each.risk === risk).length;
  const incomplete = projects.filter(({ error }) => error !== undefined).length;
  return { high: at('high'), medium: at('medium'), low: at('low'), safe: at('safe'), incomplete };
}

export function totalsInWords(overview: Overview): string {
  const totals = totalsOf(overview);
  const byRisk = [...risks].reverse().filter((risk) => totals[risk] > 0);
  const spread = byRisk.map((risk) => `${totals[risk]} ${risk}`).join(', ');
  if (spread === '') return 'No projects.';

  const briefs = overview.projects.flatMap((project) => project.briefs);
  return [
    `${count(overview.projects.length, 'project')}: ${spread}.`,
    ...(briefs.length > 0
      ? [`${count(briefs.length, 'finding')} in them: ${tallyOf(briefs)}.`]
      : []),
    ...(totals.incomplete > 0 ? [`${totals.incomplete} could not be audited in full.`] : []),
  ].join(' ');
}

/** Such as `2 high, 1 low, 3 accepted`. */
export function outcomeOf({ briefs, files, excluded, accepted, error }: Standing): string {
  const parts = [
    ...(briefs.length > 0 ? [tallyOf(briefs)] : []),
    ...(accepted > 0 ? [`${accepted} accepted`] : []),
    ...(excluded > 0 ? [`${count(excluded, 'file')} excluded`] : []),
    ...(error === undefined ? [] : ['incomplete']),
  ];
  if (parts.length > 0) return parts.join(', ');
  return files > 0 ? 'nothing to fix' : 'no permission files';
}

export function overviewJson(overview: Overview): Iterable<string> {
  const { projects, user } = overview;
  const totals = { projects: projects.length, ...totalsOf(overview) };
  return jsonInPieces(
    { totals, user: user && plain(user) },
    listMember('projects', projects, (project) => ({ path: project.path, ...plain(project) })),
  );
}

const plain = ({ risk, error, files, excluded, accepted, findings }: Standing): object => ({
  risk,
  error,
  filesRead: files,
  excluded: excluded || undefined,
  accepted: accepted || undefined,
  findings,
});
