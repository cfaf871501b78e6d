import { type ExtensionContext, ExtensionMode, commands, window } from 'vscode';
import { Audits } from './audits.ts';
import { showDiagnostics } from './diagnostics.ts';
import { Documents } from './documents.ts';
import { showHovers } from './hover.ts';
import { Notices } from './notices.ts';
import { warnAtStartup } from './startup-warning.ts';
import { StatusBar } from './status-bar.ts';
import { AuditTree } from './tree.ts';
import { wouldThisRun } from './would-run.ts';

/** What the editor's own API does not let a test see. */
export interface TestAccess {
  audits: Audits;
  tree: AuditTree;
  statusBar: StatusBar;
  notices: Notices;
}

export function activate(context: ExtensionContext): TestAccess | undefined {
  const log = window.createOutputChannel('Grantwatch', { log: true });
  const notices = new Notices(log);
  const audits = new Audits(context, log);
  const documents = new Documents(audits);
  const tree = new AuditTree(audits);
  const statusBar = new StatusBar(audits);
  const actions: Record<string, (...args: never[]) => unknown> = {
    scanNow: () => audits.rescan(),
    open: documents.open,
    wouldThisRun: (text?: string) => wouldThisRun(audits, documents, text),
  };
  context.subscriptions.push(
    log, audits, documents, tree, statusBar,
    showDiagnostics(audits, documents),
    showHovers(audits),
    warnAtStartup(audits, notices, context.globalState),
    ...Object.entries(actions).map(([name, action]) => commands.registerCommand(`grantwatch.${name}`, notices.guarded(action))),
  );
  void audits.rescan();
  return context.extensionMode === ExtensionMode.Production ? undefined : { audits, tree, statusBar, notices };
}
