// Audits many projects, one at a time, and keeps only what a report needs of each.
import { Auditor } from '../core/audit/auditor.ts';
import { contains, fromHome } from '../core/base/paths.ts';
import { type Risk, worse } from '../core/base/risk.ts';
import { finish } from '../core/base/steps.ts';
import { whereOf } from '../core/model/located.ts';
import { type Machine, type Source, inProject } from '../core/model/source.ts';
import { type Brief, briefsOf } from '../core/reports/brief.ts';
import { plainFinding } from '../core/reports/json.ts';
import {
  type Overview,
  type ProjectStanding,
  type Standing,
  protectionStandings,
} from '../core/reports/overview.ts';
import { type Audit, type Finding } from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { damageOf } from '../workspace/checkouts.ts';
import { causeOf, isForUser, systemFailure } from '../workspace/errors.ts';
import { realPath } from '../workspace/machine.ts';
import { Project, openProject } from '../workspace/project.ts';
import { workspaceDatabases } from '../workspace/window-databases.ts';
import { scan } from './scan.ts';
import { checkSettings } from './unread.ts';

export interface OverviewQuery {
  /** The checkouts inside these are added as they are found. */
  folders: readonly string[];
  machine: Machine;
  withOwnFiles: boolean;
  onProgress?: (done: number, total: number, next: string) => void;
}

/** The user's and the administrator's files, which are read and reported once. */
interface OwnFiles {
  sources: Source[];
  standing: Standing;
  /** The keys of their findings. */
  reported: Set<string>;
}

export async function overview(query: OverviewQuery): Promise<Overview> {
  const { machine, onProgress } = query;
  const own = query.withOwnFiles ? auditOwnFiles(machine) : undefined;

  // A checkout is audited once, however many links and operands lead to it.
  const queue = new Map<string, string>();
  const enqueue = (folder: string): void => {
    if (!queue.has(realPath(folder))) queue.set(realPath(folder), folder);
  };
  query.folders.forEach(enqueue);

  const projects: ProjectStanding[] = [];
  for (const folder of queue.values()) {
    const path = mask(fromHome(folder, machine.home));
    onProgress?.(projects.length, queue.size, path);
    try {
      const project = openProject(folder, machine, false);
      project.discovery.repositories.forEach(enqueue);
      leaveOutOthers(project, [...query.folders, ...project.discovery.repositories]);
      projects.push({ path, ...(await auditProject(project, own)) });
    } catch (error) {
      const nothing = { risk: 'safe', files: 0, excluded: 0 } as const;
      projects.push({
        path,
        protections: [],
        ...incomplete({ ...nothing, findings: [], briefs: [], accepted: [] }, why(error)),
      });
    }
  }
  return { projects: projects.sort(worstFirst), user: own?.standing };
}

const keyOf = (finding: Finding): string =>
  [whereOf(finding), finding.rule, finding.risk, finding.title].join(' ');

function auditOwnFiles(machine: Machine): OwnFiles {
  const atHome = new Project(machine.home, machine);
  atHome.searchMachine();
  const sources = atHome.read(atHome.personal.filter((file) => !inProject(file)));

  // No project is there, so what the files say for one project alone is left to that project.
  const folder = `${machine.home}/any project`;
  const context = { ...atHome.context, folder, repository: folder };
  const audit = finish(new Auditor().steps({ context, sources }));
  checkSettings(audit);
  const standing = standingOf(audit, sources.length);
  return { sources, standing, reported: new Set(audit.findings.map(keyOf)) };
}

/** The projects inside this one have rows of their own. */
function leaveOutOthers(project: Project, others: readonly string[]): void {
  const inside = others.filter((other) => other !== project.root && contains(project.root, other));
  const isOwn = ({ path }: { path: string }): boolean =>
    !inside.some((other) => contains(other, path));
  project.discovery = { files: project.discovery.files.filter(isOwn), repositories: [] };
}

async function auditProject(
  project: Project,
  own: OwnFiles | undefined,
): Promise<Omit<ProjectStanding, 'path'>> {
  if (own) project.personal = workspaceDatabases(project.root, project.machine);
  const { audit, notes } = await scan(project, [...(own?.sources ?? []), ...project.read()]);

  const isNew = (finding: Finding): boolean =>
    inProject(finding.source) || !own?.reported.has(keyOf(finding));
  const files = audit.sources.filter(inProject).length;
  const excluded = Math.max(0, audit.excluded - (own?.standing.excluded ?? 0));
  const standing = standingOf(
    { ...audit, excluded, findings: audit.findings.filter(isNew) },
    files,
  );

  const protections = protectionStandings(audit.protections);

  const causes = [...faultsOf(project, audit), ...notes];
  return {
    protections,
    ...(causes.length > 0 ? incomplete(standing, causes.join(' ')) : standing),
  };
}

function faultsOf(project: Project, audit: Audit): string[] {
  const damage = damageOf(project.root);
  if (damage) return [`The checkout is broken: ${damage}.`];
  try {
    checkSettings(audit);
    return [];
  } catch (error) {
    return [why(error)];
  }
}

function standingOf({ findings, accepted, excluded }: Audit, files: number): Standing {
  // A copy shares no string with a source, whose whole text would otherwise stay in memory.
  return structuredClone({
    risk: findings.map(({ risk }) => risk).reduce(worse, 'safe'),
    findings: findings.map(plainFinding),
    briefs: briefsOf(findings),
    files,
    excluded,
    accepted: briefsOf(accepted),
  });
}

function why(error: unknown): string {
  if (isForUser(error)) return error.message;
  return systemFailure(error) ?? `internal error: ${causeOf(error)}`;
}

/** What could not be audited is a finding, so that it never passes for clean. */
function incomplete(standing: Standing, cause: string): Standing {
  const error = mask(cause.replaceAll('\n', ' '));
  const title = 'Not audited in full';
  const common = { rule: 'unreadable', risk: 'medium' } as const;
  return {
    ...standing,
    error,
    risk: worse(standing.risk, common.risk),
    findings: [{ ...common, path: '.', message: `${title}: ${error}` }, ...standing.findings],
    briefs: [{ ...common, places: ['.'], title, detail: error }, ...standing.briefs],
  };
}

function worstFirst(a: ProjectStanding, b: ProjectStanding): number {
  const byName = a.path < b.path ? -1 : 1;
  return byAmounts(a.briefs, b.briefs) || byAmounts(a.accepted, b.accepted) || byName;
}

/** The list with more problems of the worst risk comes first. */
function byAmounts(a: readonly Brief[], b: readonly Brief[]): number {
  const amount = (briefs: readonly Brief[], risk: Risk): number =>
    briefs.filter((brief) => brief.risk === risk).length;
  const more = (risk: Risk): number => amount(b, risk) - amount(a, risk);
  return more('high') || more('medium') || more('low');
}
