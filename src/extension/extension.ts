import { type ExtensionContext, ExtensionMode, type Uri, commands, window } from 'vscode';
import type { Change } from '../app/live-diff.ts';
import { pendingRevocations, startWaiter } from '../workspace/state-revocation.ts';
import { ActivityPanel } from './activity.ts';
import { Alerts } from './alerts.ts';
import { Audits } from './audits.ts';
import { showDiagnostics } from './diagnostics.ts';
import { Documents } from './documents.ts';
import { Editing } from './editing.ts';
import { Gate } from './gate.ts';
import { Histories } from './histories.ts';
import { showHovers } from './hover.ts';
import { Ignoring } from './ignoring.ts';
import { MakingSafe } from './make-safe/making-safe.ts';
import { Narrowing } from './narrowing.ts';
import { Notices } from './notices.ts';
import { showOrigins } from './origin-hover.ts';
import { OutsideChanges } from './outside-changes.ts';
import { Phones } from './phone.ts';
import { withProgress } from './progress.ts';
import { Protecting } from './protecting.ts';
import { offerQuickFixes } from './quick-fixes.ts';
import { RefactorPreview } from './refactor-preview.ts';
import { openReport } from './report.ts';
import { markReviewed } from './reviewing.ts';
import { Revoking } from './revoking.ts';
import type { Row } from './row.ts';
import { warnAtStartup } from './startup-warning.ts';
import { StatusBar } from './status-bar.ts';
import { AuditTree } from './tree.ts';
import { Approvals } from './waiting/approvals.ts';
import { wouldThisRun } from './would-run.ts';

/** What the editor's own API does not let a test see. */
export interface TestAccess {
  audits: Audits;
  tree: AuditTree;
  statusBar: StatusBar;
  gate: Gate;
  phones: Phones;
  notices: Notices;
}

export function activate(context: ExtensionContext): TestAccess | undefined {
  const program = context.asAbsolutePath('dist/grantwatch.cjs');
  const log = window.createOutputChannel('Grantwatch', { log: true });
  const notices = new Notices(log);
  const audits = new Audits(context, log);
  const documents = new Documents(audits);
  const histories = new Histories(audits);
  const tree = new AuditTree(audits, histories, context.workspaceState);
  const statusBar = new StatusBar(audits);
  const editing = new Editing(audits.machine);
  const revoking = new Revoking(audits, editing, notices, program);
  const preview = new RefactorPreview();
  const narrowing = new Narrowing(audits, histories, preview, revoking, notices);
  const protecting = new Protecting(audits, preview, revoking, notices);
  const ignoring = new Ignoring(audits, revoking, notices);
  const parts = { audits, histories, documents, narrowing, revoking, ignoring, notices };
  const activity = new ActivityPanel(parts);
  const programFolder = context.asAbsolutePath('dist');
  const makingSafe = new MakingSafe({ ...parts, editing, programFolder });
  const alerts = new Alerts(audits, documents, revoking, notices);
  const approvals = new Approvals(audits.machine.home, documents, notices);
  const gate = new Gate(audits, documents, notices, approvals, programFolder);
  const phones = new Phones(audits.machine.home, notices);
  const rowsFor = (row?: Row, selection?: Row[]): readonly Row[] =>
    selection ?? (row ? [row] : tree.view.selection);
  const actions: Record<string, (...args: never[]) => unknown> = {
    scanNow: () =>
      withProgress('Scanning…', async () => {
        await audits.rescan();
        await histories.reread();
      }),
    open: documents.open,
    wouldThisRun: (text?: string) => wouldThisRun(audits, documents, text),
    makeItSafe: () => makingSafe.start(),
    showActivity: () => activity.show(),
    narrow: (row?: Row, selection?: Row[]) => narrowing.narrowRows(rowsFor(row, selection)),
    narrowFile: (uri?: Uri) => narrowing.narrowFile(uri),
    narrowAll: () => narrowing.narrow(audits.grants),
    protect: () => protecting.protect(),
    protectAgain: (row?: Row) => protecting.applyAgain(row?.target),
    ignore: (row?: Row, reason?: unknown) => ignoring.ignore(row?.problem, reason),
    revoke: (row?: Row, selection?: Row[]) => revoking.revokeRows(rowsFor(row, selection)),
    revokeHighRisk: () => revoking.revokeHighRisk(),
    tidy: (row?: Row) => revoking.tidy(row?.grants && row),
    markReviewed: (row?: Row) => markReviewed(audits, notices, row?.problem && row),
    report: () => openReport(audits, false),
    reportWithOwnFiles: () => openReport(audits, true),
    gateInstall: (reach?: string) => gate.install(reach),
    gateUninstall: () => gate.uninstall(),
    gateStatus: () => gate.showStatus(),
    gateMode: (mode?: string) => gate.chooseMode(mode),
    gateLog: () => gate.showLog(),
    setRelay: (url?: string) => phones.setRelay(url),
    signIn: (token?: string) => phones.signIn(token),
    signOut: () => phones.signOut(),
    pair: () => phones.pair(),
    unpair: () => phones.unpair(),
    togglePhone: () => phones.toggle(),
  };
  context.subscriptions.push(
    log,
    audits,
    documents,
    histories,
    preview,
    activity,
    makingSafe,
    tree,
    statusBar,
    approvals,
    gate,
    phones,
    showDiagnostics(audits, documents),
    showHovers(audits, histories),
    // The hover that is registered last stands first, where it is seen without scrolling.
    showOrigins(audits),
    offerQuickFixes({ ...parts, protecting }),
    warnAtStartup(audits, notices, context.globalState),
    new OutsideChanges(
      audits,
      editing,
      notices.guarded((changes: Change[]) => alerts.report(changes)),
    ),
    ...Object.entries(actions).map(([name, action]) =>
      commands.registerCommand(`grantwatch.${name}`, notices.guarded(action)),
    ),
  );
  void audits.rescan();
  // The process that waits for the editor to quit does not outlive a restart of the computer.
  if (pendingRevocations(audits.machine).length > 0) startWaiter(program);
  return context.extensionMode === ExtensionMode.Production
    ? undefined
    : { audits, tree, statusBar, gate, phones, notices };
}
