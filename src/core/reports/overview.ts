// What an overview holds, and what its three formats say alike.
import { groupBy } from '../base/collections.ts';
import { type Risk, risks } from '../base/risk.ts';
import { count } from '../base/wording.ts';
import type { Held, Holding } from '../rules/results.ts';
import { mask } from '../secrets/mask.ts';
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
  /** Not among the findings, but the agents may do it all the same. Worst first. */
  accepted: Brief[];
  /** Why the audit is incomplete. It is among the findings too. */
  error?: string;
}

export interface ProjectStanding extends Standing {
  path: string;
  /** Its own and the user's. */
  protections: ProtectionStanding[];
}

export interface ProtectionStanding {
  name: string;
  /** As in the agent where it holds least. */
  held: Held;
  /** By the id of each agent that is in use. */
  agents: Record<string, Held>;
}

export const HELD_IN_WORDS: Record<Held, string> = {
  no: 'broken',
  gate: 'needs the gate',
  rules: 'holds',
};
const WEAKEST_FIRST = ['no', 'gate', 'rules'] as const;

export function protectionStandings(holdings: readonly Holding[]): ProtectionStanding[] {
  const weakest = (some: readonly Holding[]): Held =>
    WEAKEST_FIRST.find((held) => some.some((each) => each.held === held)) ?? 'rules';

  // The project and the user may both have recorded one name.
  return [...groupBy(holdings, ({ name }) => name)].map(([name, own]) => {
    const byAgent = [...groupBy(own, ({ agent }) => agent)];
    const agents = Object.fromEntries(byAgent.map(([agent, some]) => [agent, weakest(some)]));
    return { name: mask(name), held: weakest(own), agents };
  });
}

/** The names of a project's protections by how they stand, the weakest first. */
export function protectionsByHeld({ protections }: ProjectStanding): [Held, string[]][] {
  const namesOf = (held: Held): string[] =>
    protections.filter((each) => each.held === held).map(({ name }) => name);
  const all = WEAKEST_FIRST.map((held): [Held, string[]] => [held, namesOf(held)]);
  return all.filter(([, names]) => names.length > 0);
}

/** A sentence for each protection, such as `Protection history: broken in 1, holds in 7.` */
export function protectionTotals({ projects }: Overview): string[] {
  const all = projects.flatMap(({ protections }) => protections);
  return [...groupBy(all, ({ name }) => name)].map(([name, own]) => {
    const amounts: [string, number][] = WEAKEST_FIRST.map((held) => [
      HELD_IN_WORDS[held],
      own.filter((each) => each.held === held).length,
    ]);
    amounts.push(['not in force', projects.length - own.length]);
    const parts = amounts.filter(([, amount]) => amount > 0);
    return `Protection ${name}: ${parts.map(([words, amount]) => `${words} in ${amount}`).join(', ')}.`;
  });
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

/** A line on the projects and their findings, and one on what is accepted. */
export function totalsInWords(overview: Overview): string[] {
  const totals = totalsOf(overview);
  const byRisk = [...risks].reverse().filter((risk) => totals[risk] > 0);
  const spread = byRisk.map((risk) => `${totals[risk]} ${risk}`).join(', ');
  if (spread === '') return ['No projects.'];

  const briefs = overview.projects.flatMap((project) => project.briefs);
  const accepted = overview.projects.flatMap((project) => project.accepted);
  const line = [
    `${count(overview.projects.length, 'project')}: ${spread}.`,
    ...(briefs.length > 0
      ? [`${count(briefs.length, 'finding')} in them: ${tallyOf(briefs)}.`]
      : []),
    ...(totals.incomplete > 0 ? [`${totals.incomplete} could not be audited in full.`] : []),
  ].join(' ');
  if (accepted.length === 0) return [line];
  return [line, `Accepted, and still there: ${tallyOf(accepted)}.`];
}

/** Such as `2 high, 1 low, 3 accepted (worst: high)`. */
export function outcomeOf({ briefs, files, excluded, accepted, error }: Standing): string {
  const [worst] = accepted;
  const parts = [
    ...(briefs.length > 0 ? [tallyOf(briefs)] : []),
    ...(worst ? [`${accepted.length} accepted (worst: ${worst.risk})`] : []),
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
    listMember('projects', projects, (project) => ({
      path: project.path,
      protections: project.protections,
      ...plain(project),
    })),
  );
}

const plain = ({ risk, error, files, excluded, accepted, findings }: Standing): object => ({
  risk,
  error,
  filesRead: files,
  excluded: excluded || undefined,
  accepted: accepted.length || undefined,
  acceptedRisk: accepted[0]?.risk,
  findings,
});
