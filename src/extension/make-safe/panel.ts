import { ViewColumn, commands, window } from 'vscode';
import type { FolderAudit } from '../../app/folder-audit.ts';
import { type Undo, applySafe, filesOf } from '../../app/make-safe/apply.ts';
import { outcomeOf } from '../../app/make-safe/outcome.ts';
import { type SafePlan, withExtras } from '../../app/make-safe/plan.ts';
import type { NextStep } from '../../app/next-step.ts';
import type { AuditInput } from '../../core/audit/input.ts';
import type { Html } from '../../core/reports/html.ts';
import { UserError } from '../../workspace/errors.ts';
import { inSlices } from '../../workspace/slices.ts';
import { readText } from '../../workspace/text-file.ts';
import type { Audits } from '../audits.ts';
import type { Documents } from '../documents.ts';
import type { Editing } from '../editing.ts';
import type { Notices } from '../notices.ts';
import { unsavedText } from '../open-documents.ts';
import { withProgress } from '../progress.ts';
import type { Revoking } from '../revoking.ts';
import { nameAmong, riskyBeside } from './folders.ts';
import { TITLE, framed } from './frame.ts';
import { GATE, type Request, outcomePage, previewPage } from './pages.ts';

export interface Parts {
  audits: Audits;
  documents: Documents;
  editing: Editing;
  revoking: Revoking;
  notices: Notices;
  programFolder: string;
}

/** The agents read the disk, so unsaved edits play no part. */
export function savedInputOf({ input, saved }: FolderAudit): AuditInput {
  if (!input) throw new UserError('This folder could not be audited. See the Audit view.');
  return { ...input, sources: saved };
}

const isUnsaved = (path: string): boolean => unsavedText(path) !== undefined;

/** The tab of one plan, from its preview to its Undo. */
export class SafePanel {
  private readonly panel = window.createWebviewPanel(
    'grantwatch.makeItSafe',
    TITLE,
    ViewColumn.Active,
    {
      enableScripts: true,
      enableForms: false,
      enableFindWidget: true,
      localResourceRoots: [],
    },
  );
  /** With the extras that are ticked. It is the one on show. */
  private plan: SafePlan;
  private left: NextStep[] = [];
  /** Present once the plan is applied. */
  private undo?: Undo;
  /** By path, the text that Undo brings back. Empty for a file that it deletes. */
  private oldTexts = new Map<string, string>();
  private isBusy = false;
  private isClosed = false;

  constructor(
    private readonly folder: FolderAudit,
    private readonly base: SafePlan,
    private readonly parts: Parts,
  ) {
    this.plan = base;
    this.panel.onDidDispose(() => (this.isClosed = true));
    this.panel.webview.onDidReceiveMessage(
      parts.notices.guarded((request: Request) => this.serve(request)),
    );
  }

  async showPreview(): Promise<void> {
    if (this.base.changes.length === 0) {
      this.left = (await inSlices(outcomeOf(savedInputOf(this.folder)))).left;
    }
    const name = nameAmong(this.folder, this.parts.audits.folders);
    this.draw(previewPage(this.plan, this.base, this.left, name));
  }

  dispose(): void {
    this.panel.dispose();
  }

  private async serve(request: Request): Promise<void> {
    if (request.action === 'close') return this.dispose();
    if (request.action === 'settle') return this.settle(this.left[Number(request.index)]);
    if (request.action === 'next-folder') return commands.executeCommand('grantwatch.makeItSafe');
    // A double click must not apply twice.
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      if (request.action === 'tick') await this.tick(request.ticked);
      if (request.action === 'apply') await this.apply();
      if (request.action === 'undo') await this.takeBack();
    } finally {
      this.isBusy = false;
    }
  }

  private async tick(ticked: readonly string[]): Promise<void> {
    const protections = this.base.offers.protections.filter((name) => ticked.includes(name));
    const extras = { protections, gate: ticked.includes(GATE) };
    try {
      this.plan = await withProgress('Working out safer rules…', () =>
        inSlices(withExtras(this.base, extras)),
      );
    } finally {
      // After a failure, this takes the tick back.
      await this.showPreview();
    }
  }

  private async apply(): Promise<void> {
    if (this.undo) return;
    const { audits, editing, programFolder } = this.parts;
    await withProgress('Writing the new rules, and auditing them…', async () => {
      for (const { source, text } of this.plan.draft.rewrites) {
        editing.written.set(source.path, text);
      }
      this.oldTexts = new Map(filesOf(this.plan).map((path) => [path, readText(path)?.text ?? '']));
      this.undo = await applySafe(this.plan, { programFolder, isUnsaved });
      await audits.rescan();
      await this.showOutcome();
    });
  }

  private async showOutcome(): Promise<void> {
    const outcome = await inSlices(outcomeOf(savedInputOf(this.folder)));
    this.left = outcome.left;
    const { folders } = this.parts.audits;
    const name = nameAmong(this.folder, folders);
    this.draw(outcomePage(this.plan, outcome, name, riskyBeside(this.folder, folders)));
  }

  private async takeBack(): Promise<void> {
    if (!this.undo) return;
    const { audits, editing, notices } = this.parts;
    this.undo();
    // The user asked for the old rules, so they are nothing to raise an alert about.
    for (const [path, text] of this.oldTexts) editing.written.set(path, text);
    this.dispose();
    await audits.rescan();
    void notices.inform('Undone. Every file is as it was before Make It Safe.');
  }

  private async settle(step: NextStep | undefined): Promise<void> {
    if (!step) return;
    const { audits, documents, revoking } = this.parts;
    const { remedy, finding } = step;
    if (remedy === 'revoke') {
      const rated = audits.grants.find(
        ({ source, grant }) =>
          source.path === finding.source.path && grant.identity === finding.grant?.identity,
      );
      if (rated) await revoking.revokeGrants([rated]);
    } else if (remedy === 'review') {
      await commands.executeCommand('grantwatch.markReviewed');
    } else if (remedy === 'protect') {
      await commands.executeCommand('grantwatch.protect');
    } else {
      return documents.open(finding);
    }
    await (this.undo ? this.showOutcome() : this.showPreview());
  }

  private draw(content: Html): void {
    if (!this.isClosed) this.panel.webview.html = framed(content);
  }
}
