import { window, workspace } from 'vscode';
import { Auditor } from '../core/audit/auditor.ts';
import { type Source, inProject } from '../core/model/source.ts';
import { auditMarkdown } from '../core/reports/markdown.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';

/** Opens a Markdown report for a pull request. The user's own files, git-ignored ones among them, are in it only if asked for. */
export async function openReport(audits: Audits, withOwnFiles: boolean): Promise<void> {
  const reports: string[] = [];
  for (const { input, history, baselines: store, name } of audits.folders) {
    if (!input) continue;
    const isShown = (source: Source): boolean =>
      withOwnFiles ||
      (inProject(source) &&
        !source.personal &&
        !(source.scope === 'local' && store?.isOutsideGit(source)));
    const baselines = new Map(
      [...(input.baselines ?? [])].filter(([, old]) => !old || isShown(old)),
    );
    const report = auditMarkdown(
      await inSlices(
        new Auditor().steps({ ...input, baselines, sources: input.sources.filter(isShown) }),
      ),
      history !== undefined,
    );
    reports.push(audits.folders.length > 1 ? report.replace('\n', `: ${name}\n`) : report);
  }
  await window.showTextDocument(
    await workspace.openTextDocument({ language: 'markdown', content: reports.join('\n') }),
  );
}
