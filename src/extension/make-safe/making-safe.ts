import { planSafe } from '../../app/make-safe/plan.ts';
import { inSlices } from '../../workspace/slices.ts';
import type { Histories } from '../histories.ts';
import { askForConsent } from '../history-consent.ts';
import { withProgress } from '../progress.ts';
import { chooseFolder } from './folders.ts';
import { type Parts, SafePanel, savedInputOf } from './panel.ts';

/** The command. It works out a plan for one folder, and opens the page that shows it. */
export class MakingSafe {
  private panel?: SafePanel;

  constructor(private readonly parts: Parts & { histories: Histories }) {}

  async start(): Promise<void> {
    const { audits, histories } = this.parts;
    // The first audit, which opens the folders, may still be under way.
    await audits.refresh('text');
    const folder = await chooseFolder(audits.folders);
    if (!folder || (await askForConsent()) === 'ask') return;

    const plan = await withProgress('Working out safer rules…', async () => {
      await audits.rescan();
      await histories.reread();
      const past = await histories.pastOf(folder);
      return inSlices(planSafe(folder.project, savedInputOf(folder), past));
    });
    this.panel?.dispose();
    this.panel = new SafePanel(folder, plan, this.parts);
    await this.panel.showPreview();
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
