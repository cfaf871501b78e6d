import { commands } from 'vscode';
import {
  type Change,
  asLastRead,
  isKnownCheckout,
  liveDiff,
  pathOfChange,
} from '../app/live-diff.ts';
import { type Part, partsOfChanges, planRevert, toWarnOf } from '../app/revert.ts';
import { unique } from '../core/base/collections.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import { type Widening, describeChange } from '../core/drift/index.ts';
import type { Finding } from '../core/rules/results.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';
import type { Documents } from './documents.ts';
import type { Notices } from './notices.ts';
import { documentOf } from './open-documents.ts';
import type { Revoking } from './revoking.ts';
import { settings } from './settings.ts';
import { FOCUS_VIEW } from './tree.ts';

const SHOW = 'Show diff';
const REVERT = 'Revert';
const DISMISS = 'Dismiss';
const REVIEW = 'Review in Panel';

const titleOf = (widening: Widening): string => clip(describeChange(widening), 80);
const pathsOf = (parts: readonly Part[]): string[] =>
  unique(parts.map(({ source }) => source.path));

/** Warns when something other than the user widens a source. */
export class Alerts {
  constructor(
    private readonly audits: Audits,
    private readonly documents: Documents,
    private readonly revoking: Revoking,
    private readonly notices: Notices,
  ) {}

  async report(all: readonly Change[]): Promise<void> {
    const { liveAlerts, minimumRisk } = settings();
    if (!liveAlerts) return;
    if (all.some(({ returning }) => returning)) await this.audits.refresh('git');
    const changes = all.filter((change) => !isKnownCheckout(change));
    const widened = await inSlices(liveDiff(changes, settings()));
    const named = toWarnOf(partsOfChanges(widened, changes), minimumRisk);
    const [worst] = widened;
    if (!worst || named.length === 0) return;

    const titles = listSome(named.map(titleOf));
    const where = this.describeFiles(worst, named);
    const warning = `${titles} (${worst.risk} risk) has just widened what ${(worst.grant?.guest ?? worst.source.agent).name} may do, in ${where}.`;
    const ask = (): Thenable<string | undefined> =>
      this.notices.warn(warning, SHOW, REVERT, DISMISS);

    // Any button closes a notification, but whoever looks at the diff has yet to decide.
    let choice = await ask();
    while (choice === SHOW) {
      await this.showDiffs(widened, named, changes);
      choice = await ask();
    }
    if (choice === REVERT) await this.revert(changes, named);
  }

  private describeFiles(worst: Finding, named: readonly Part[]): string {
    const first = this.audits.labelOf(worst);
    const others = pathsOf(named).length - 1;
    return others > 0 ? `${first} and ${count(others, 'other file')}` : first;
  }

  /** One for each file, with the worst on top. */
  private async showDiffs(
    findings: readonly Finding[],
    named: readonly Part[],
    changes: readonly Change[],
  ): Promise<void> {
    for (const path of pathsOf(named).reverse()) {
      const finding = findings.find(({ source }) => source.path === path);
      if (finding) await this.showDiff(finding, changes);
    }
  }

  private async showDiff({ source, path }: Finding, changes: readonly Change[]): Promise<void> {
    const { before, after, inBuffer } =
      changes.find((change) => pathOfChange(change) === source.path) ?? {};
    // Unsaved edits would hide a change on disk.
    const editorShowsIt = inBuffer ?? !documentOf(source.path)?.isDirty;

    const left = this.documents.readOnly(source.path, 'before', before?.text ?? '');
    const right =
      after && editorShowsIt
        ? this.documents.uriOf(after)
        : this.documents.readOnly(source.path, 'after', after?.text ?? '');
    const title = `${path}: before ↔ after`;
    await commands.executeCommand('vscode.diff', left, right, title, { preview: false });
  }

  /** Takes back what the warning named, from the files as they are by now. */
  private async revert(changes: readonly Change[], named: readonly Part[]): Promise<void> {
    await this.audits.reread(changes.map(pathOfChange));
    const findings = await inSlices(liveDiff(changes, settings(), asLastRead));
    const current = partsOfChanges(findings, changes);
    const { fixes, approvals, missed } = planRevert(named, current, this.audits.grants);

    await this.revoking.apply(fixes);
    if (approvals.length > 0) await this.revoking.revoke(approvals);
    if (missed.length === 0) return;

    const titles = listSome(missed.map(titleOf));
    const choice = await this.notices.warn(
      `Revert did not find ${titles}, since the file has changed again. Check what it allows now.`,
      REVIEW,
    );
    if (choice === REVIEW) await commands.executeCommand(FOCUS_VIEW);
  }
}
