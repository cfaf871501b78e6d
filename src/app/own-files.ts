// A report that is made for others leaves out the user's own files, git-ignored ones among them.
import { Auditor } from '../core/audit/auditor.ts';
import type { AuditInput } from '../core/audit/input.ts';
import type { Steps } from '../core/base/steps.ts';
import { type Source, inProject } from '../core/model/source.ts';
import type { Audit } from '../core/rules/results.ts';
import type { Baselines } from '../workspace/baselines.ts';
import { ignoredLocalFiles } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';

export const hasLocalFiles = (project: Project): boolean =>
  project.discovery.files.some(({ scope }) => scope === 'local');

/** Whether it is the project's, as against the user's or the administrator's. */
export const belongsToProject = (source: Source): boolean => inProject(source) && !source.personal;

/** For a project that is yet to be read. */
export async function leaveOutIgnoredFiles(project: Project): Promise<void> {
  if (!hasLocalFiles(project)) return;
  const ignored = await ignoredLocalFiles(project);
  project.discovery.files = project.discovery.files.filter(({ path }) => !ignored.includes(path));
}

/** For a folder that has been read together with the user's own files. */
export function auditWithoutOwnFiles(input: AuditInput, store?: Baselines): Steps<Audit> {
  const isIgnored = (source: Source): boolean =>
    source.scope === 'local' && store?.isOutsideGit(source) === true;
  const isShown = (source: Source): boolean => belongsToProject(source) && !isIgnored(source);

  const baselines = [...(input.baselines ?? [])].filter(([, old]) => !old || isShown(old));
  return new Auditor().steps({
    ...input,
    sources: input.sources.filter(isShown),
    baselines: new Map(baselines),
  });
}
