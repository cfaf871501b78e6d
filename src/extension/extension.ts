import { type ExtensionContext, ExtensionMode, commands, window } from 'vscode';
import type { Change } from '../app/live-diff.ts';
import { pendingRevocations, startWaiter } from '../workspace/state-revocation.ts';
import { Alerts } from './alerts.ts';
import { Approvals } from './approvals.ts';
import { Audits } from './audits.ts';
import { showDiagnostics } from './diagnostics.ts';
import { Documents } from './documents.ts';
import { Editing } from './editing.ts';
import { Gate } from './gate.ts';
import { showHovers } from './hover.ts';
import { Notices } from './notices.ts';
import { OutsideChanges } from './outside-changes.ts';
import { Phones } from './phone.ts';
import { offerQuickFixes } from './quick-fixes.ts';
import { openReport } from './report.ts';
import { markReviewed } from './reviewing.ts';
import { Revoking } from './revoking.ts';
import type { Row } from './row.ts';
import { warnAtStartup } from './startup-warning.ts';
import { StatusBar } from './status-bar.ts';
import { AuditTree } from './tree.ts';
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
  const tree = new AuditTree(audits);
  const statusBar = new StatusBar(audits);
  const editing = new Editing(audits.machine);
  const revoking = new Revoking(audits, editing, notices, program);
  const alerts = new Alerts(audits, documents, revoking, notices);
  const approvals = new Approvals(audits.machine.home, documents, notices);
  const gate = new Gate(audits, documents, notices, approvals, context.asAbsolutePath('dist'));
  const phones = new Phones(audits.machine.home, notices);
  const actions: Record<string, (...args: never[]) => unknown> = {
    scanNow: () => audits.rescan(),
    open: documents.open,
    wouldThisRun: (text?: string) => wouldThisRun(audits, documents, text),
    revoke: (row?: Row, selection?: Row[]) =>
      revoking.revokeRows(selection ?? (row ? [row] : tree.view.selection)),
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
    tree,
    statusBar,
    approvals,
    gate,
    phones,
    showDiagnostics(audits, documents),
    showHovers(audits),
    offerQuickFixes(audits, documents, revoking, notices),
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
