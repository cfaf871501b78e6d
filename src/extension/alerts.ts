import { commands } from 'vscode';
import {
  type Change,
  asLastRead,
  isKnownCheckout,
  liveDiff,
  partsOf,
  pathOfChange,
  planRevert,
} from '../app/live-diff.ts';
import { atLeast } from '../core/base/risk.ts';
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

const SHOW = 'Show diff';
const REVERT = 'Revert';
const DISMISS = 'Dismiss';

const titleOf = (widening: Widening): string => clip(describeChange(widening), 80);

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
    const findings = widened.filter(({ risk }) => atLeast(risk, minimumRisk));
    const [worst] = findings;
    if (!worst) return;

    const titles = findings.flatMap(partsOf).map(titleOf);
    const where = this.describeFiles(worst, findings);
    const choice = await this.notices.warn(
      `${listSome(titles)} (${worst.risk} risk) has just widened what ${worst.source.agent.name} may do, in ${where}.`,
      SHOW,
      REVERT,
      DISMISS,
    );
    if (choice === SHOW) await this.showDiff(worst, changes);
    if (choice === REVERT) await this.revert(changes, new Set(titles));
  }

  private describeFiles(worst: Finding, findings: readonly Finding[]): string {
    const first = this.audits.labelOf(worst);
    const others = new Set(findings.map(({ source }) => source.path)).size - 1;
    return others > 0 ? `${first} and ${count(others, 'other file')}` : first;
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
    await commands.executeCommand('vscode.diff', left, right, `${path}: before ↔ after`);
  }

  /** Takes back what the warning named, from the files as they are by now. */
  private async revert(changes: readonly Change[], named: ReadonlySet<string>): Promise<void> {
    await this.audits.reread(changes.map(pathOfChange));
    const findings = await inSlices(liveDiff(changes, settings(), asLastRead));
    const wasNamed = (part: Widening): boolean => named.has(titleOf(part));
    const { fixes, approvals } = planRevert(findings, wasNamed, this.audits.grants);

    await this.revoking.apply(fixes);
    if (approvals.length > 0) await this.revoking.revoke(approvals);
  }
}
