import { window, workspace } from 'vscode';
import type { FolderAudit } from '../app/folder-audit.ts';
import { auditWithoutOwnFiles } from '../app/own-files.ts';
import { auditMarkdown } from '../core/reports/markdown.ts';
import type { Audit } from '../core/rules/results.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';

/** Opens a Markdown report for a pull request. */
export async function openReport({ folders }: Audits, withOwnFiles: boolean): Promise<void> {
  const reports: string[] = [];
  for (const folder of folders) {
    const audit = withOwnFiles ? folder.audit : await auditForOthers(folder);
    if (!audit) continue;
    const report = auditMarkdown(audit, folder.history !== undefined);
    // The first line is the heading.
    reports.push(folders.length > 1 ? report.replace('\n', `: ${folder.name}\n`) : report);
  }

  const content = reports.join('\n');
  await window.showTextDocument(
    await workspace.openTextDocument({ language: 'markdown', content }),
  );
}

async function auditForOthers({ input, baselines }: FolderAudit): Promise<Audit | undefined> {
  return input && (await inSlices(auditWithoutOwnFiles(input, baselines)));
}
