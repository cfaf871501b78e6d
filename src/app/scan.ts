// Audits the permissions as they are.
import { Auditor } from '../core/audit/auditor.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { finish } from '../core/base/steps.ts';
import type { Source } from '../core/model/source.ts';
import type { Audit } from '../core/rules/results.ts';
import { UserError } from '../workspace/errors.ts';
import { ignoredLocalFiles } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';
import { Reviews } from '../workspace/reviews.ts';
import { hasLocalFiles } from './own-files.ts';

export interface NotedAudit {
  audit: Audit;
  /** What limits the audit, for the user to know. */
  notes: string[];
}

export async function scan(project: Project, sources = project.read()): Promise<NotedAudit> {
  const { input, notes } = await inputOfScan(project, sources);
  return { audit: finish(new Auditor().steps(input)), notes };
}

export async function inputOfScan(
  project: Project,
  sources = project.read(),
): Promise<{ input: AuditInput; notes: string[] }> {
  const notes: string[] = [];
  let unreviewed: Set<string> | undefined;
  try {
    unreviewed = await unreviewedLocalFiles(project);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notes.push(`The rule local-widens was not checked: ${error.message}`);
  }
  return { input: { context: project.context, sources, unreviewed }, notes };
}

/** For a use case that needs neither git nor a baseline. */
export function scanWithoutGit(project: Project): Audit {
  return finish(new Auditor().steps({ context: project.context, sources: project.read() }));
}

export type Ratings = Pick<Audit, 'place' | 'sources' | 'grants'>;

/** For one that needs no findings either, whose advice takes long to work out. */
export function rateGrants({ context }: Project, sources: readonly Source[]): Ratings {
  return finish(new Auditor().steps({ context, sources, grantsOnly: true }));
}

async function unreviewedLocalFiles(project: Project): Promise<Set<string>> {
  if (!hasLocalFiles(project)) return new Set();
  const reviews = new Reviews(project.machine, project.root);
  const ignored = await ignoredLocalFiles(project);
  return new Set(ignored.filter((path) => !reviews.isReviewed(path)));
}
