// The Markdown report on a folder that has been read together with the user's own files.
import { Auditor } from '../core/audit/auditor.ts';
import type { AuditInput } from '../core/audit/input.ts';
import type { Steps } from '../core/base/steps.ts';
import { type Source, belongsToProject } from '../core/model/source.ts';
import { auditMarkdown } from '../core/reports/markdown.ts';
import { mask } from '../core/secrets/mask.ts';
import type { FolderAudit } from './folder-audit.ts';

const GIT_NOT_ASKED = 'Local files are left out, since git could not be asked which it ignores.';

interface Options {
  withOwnFiles: boolean;
  /** The heading names the folder. */
  named: boolean;
}

export function* folderReport(folder: FolderAudit, options: Options): Steps<string> {
  const { input, audit, history, name } = folder;
  if (!input || !audit) return '';

  const compared = history !== undefined;
  const heading = options.named && name !== undefined ? mask(name) : undefined;
  if (options.withOwnFiles) return auditMarkdown(audit, compared, { folder: heading });

  const forOthers = yield* new Auditor().steps(withoutOwnFiles(input, folder));
  const hasLocal = input.sources.some((each) => belongsToProject(each) && each.scope === 'local');
  const note = hasLocal && !compared ? GIT_NOT_ASKED : undefined;
  return auditMarkdown(forOthers, compared, { folder: heading, note });
}

function withoutOwnFiles(input: AuditInput, folder: FolderAudit): AuditInput {
  const isShown = (source: Source): boolean =>
    belongsToProject(source) && (source.scope !== 'local' || isKnownToGit(source, folder));

  const baselines = [...(input.baselines ?? [])].filter(([, old]) => !old || isShown(old));
  return { ...input, sources: input.sources.filter(isShown), baselines: new Map(baselines) };
}

/** A local file counts as the user's own unless git has said that it does not ignore it. */
function isKnownToGit(source: Source, folder: FolderAudit): boolean {
  const { history, baselines } = folder;
  if (!history || !baselines) return false;
  if (!folder.hasSource(source.path)) return history.committed.has(source.path);
  return !baselines.isOutsideGit(source);
}
