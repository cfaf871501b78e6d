import { window, workspace } from 'vscode';
import { folderReport } from '../app/folder-report.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';
import { withProgress } from './progress.ts';

/** Opens a Markdown report for a pull request. */
export async function openReport({ folders }: Audits, withOwnFiles: boolean): Promise<void> {
  const reports: string[] = [];
  await withProgress('Writing the report…', async () => {
    for (const folder of folders) {
      reports.push(
        await inSlices(folderReport(folder, { withOwnFiles, named: folders.length > 1 })),
      );
    }
  });

  const content = reports.join('\n');
  await window.showTextDocument(
    await workspace.openTextDocument({ language: 'markdown', content }),
  );
}
