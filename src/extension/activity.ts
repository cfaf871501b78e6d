import { type Disposable, ViewColumn, type WebviewPanel, window } from 'vscode';
import type { Html } from '../core/reports/html.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { UserError } from '../workspace/errors.ts';
import { framed } from './activity-frame.ts';
import {
  type Request,
  activityPage,
  pageOfFailure,
  pageWhileReading,
  pageWithoutConsent,
} from './activity-page.ts';
import type { Audits } from './audits.ts';
import type { Documents } from './documents.ts';
import type { Histories } from './histories.ts';
import { askForConsent, consent, keepConsent } from './history-consent.ts';
import type { Narrowing } from './narrowing.ts';
import type { Notices } from './notices.ts';
import type { Revoking } from './revoking.ts';
import { keyOf } from './row.ts';

interface Parts {
  audits: Audits;
  histories: Histories;
  documents: Documents;
  narrowing: Narrowing;
  revoking: Revoking;
  notices: Notices;
}

/** The tab that shows the Activity page, and does what its buttons ask for. */
export class ActivityPanel implements Disposable {
  private panel?: WebviewPanel;
  private shown?: string;
  private readonly subscription: Disposable;

  constructor(private readonly parts: Parts) {
    this.subscription = parts.histories.onDidChange(() => this.draw());
  }

  async show(): Promise<void> {
    const answer = await askForConsent();
    if (answer === 'ask') return;

    this.panel ??= this.createPanel();
    this.panel.reveal();
    const counted = this.parts.histories.reread();
    this.draw();
    await counted;
  }

  dispose(): void {
    this.subscription.dispose();
    this.panel?.dispose();
  }

  private createPanel(): WebviewPanel {
    const panel = window.createWebviewPanel('grantwatch.activity', 'Activity', ViewColumn.Active, {
      enableScripts: true,
      enableForms: false,
      enableFindWidget: true,
      localResourceRoots: [],
    });
    panel.webview.onDidReceiveMessage(
      this.parts.notices.guarded((request: Request) => this.serve(request)),
    );
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.shown = undefined;
    });
    return panel;
  }

  private draw(): void {
    if (!this.panel) return;
    void this.parts.histories.ensureFresh();

    const content = this.content();
    if (content.markup === this.shown) return;
    this.shown = content.markup;
    this.panel.webview.html = framed(content);
  }

  private content(): Html {
    const { histories, audits } = this.parts;
    if (consent() !== 'yes') return pageWithoutConsent();
    if (histories.failure !== undefined) return pageOfFailure(histories.failure);
    if (!histories.activity) return pageWhileReading();
    return activityPage(histories.activity, (rated) => `${audits.labelOf(rated)}:${rated.line}`);
  }

  private serve({ action, grant }: Request): Promise<void> {
    const { histories, documents, narrowing } = this.parts;
    switch (action) {
      case 'agree':
        return keepConsent('yes');
      case 'refresh':
        return histories.reread();
      case 'open':
        return documents.open(this.grantFor(grant));
      case 'narrow':
        return narrowing.narrow([this.grantFor(grant)]);
      case 'revoke':
        return this.revoke([this.grantFor(grant)]);
      case 'revokeUnused':
        return this.revoke(this.unused());
    }
  }

  /** The edit brings its file to the front, but there may be more to revoke on the page. */
  private async revoke(grants: readonly RatedGrant[]): Promise<void> {
    await this.parts.revoking.revokeGrants(grants);
    this.panel?.reveal();
  }

  /** The page may be a moment behind the audit, so its grants are looked up anew. */
  private grantFor(key: string | undefined): RatedGrant {
    const rated = this.parts.audits.grants.find((each) => keyOf(each) === key);
    if (!rated) throw new UserError('That grant is not in its file any more.');
    return rated;
  }

  private unused(): RatedGrant[] {
    const { audits, histories } = this.parts;
    return audits.grants.filter((rated) => histories.useOf(rated)?.unused);
  }
}
