import { type Disposable, StatusBarAlignment, ThemeColor, commands, window } from 'vscode';
import { GATED_AGENTS } from '../core/agents/profiles.ts';
import { unique } from '../core/base/collections.ts';
import { listSome } from '../core/base/wording.ts';
import type { Reach } from '../core/calls/hook.ts';
import { catchUp } from '../gate/ask/courier.ts';
import { agentsInUse, installGate } from '../gate/install/install.ts';
import { refreshLauncher } from '../gate/install/launcher.ts';
import { installedHooks, provenHooks } from '../gate/install/status.ts';
import {
  type Uninstalled,
  remainingInstalls,
  uninstallGate,
  uninstallNotes,
} from '../gate/install/uninstall.ts';
import { describeEntry, readLog } from '../gate/log.ts';
import { type GateSettings, MODES, changeGateSettings, gateSettings } from '../gate/settings.ts';
import { UserError, causeOf } from '../workspace/errors.ts';
import type { Audits } from './audits.ts';
import type { Documents } from './documents.ts';
import { MEANINGS, isStopped, obstaclesOf, statusBarText, statusMessage } from './gate-wording.ts';
import type { Notices } from './notices.ts';
import { withProgress } from './progress.ts';
import { settings } from './settings.ts';
import type { Approvals } from './waiting/approvals.ts';

const REACHES: { label: string; detail: string; reach: Reach }[] = [
  { reach: 'local', label: 'In this project, for me', detail: 'Not to be committed' },
  {
    reach: 'shared',
    label: 'In this project, to commit',
    detail: 'Passes with a notice for a teammate who lacks Grantwatch',
  },
  {
    reach: 'user',
    label: 'In all my projects',
    detail: "In the agents' folders in your home folder",
  },
];
const MORE_CHOICES = [
  {
    label: 'Show status',
    description: 'Sends each hook a test call',
    command: 'grantwatch.gateStatus',
  },
  {
    label: 'Show log',
    description: 'The calls that were held or denied',
    command: 'grantwatch.gateLog',
  },
];

/** The gate's commands, and its state in the status bar. */
export class Gate implements Disposable {
  readonly item = window.createStatusBarItem('grantwatch.gate', StatusBarAlignment.Left, -1);
  private readonly subscription: Disposable;

  constructor(
    private readonly audits: Audits,
    private readonly documents: Documents,
    private readonly notices: Notices,
    private readonly approvals: Approvals,
    private readonly programFolder: string,
  ) {
    Object.assign(this.item, { name: 'Grantwatch gate', command: 'grantwatch.gateMode' });
    this.subscription = audits.onDidChange(() => this.update());
    void notices.guarded(refreshLauncher)(audits.machine, programFolder);
  }

  async install(given?: unknown): Promise<void> {
    const reach =
      REACHES.find((each) => each.reach === given)?.reach ??
      (await window.showQuickPick(REACHES, { title: 'Install the gate' }))?.reach;
    if (!reach) return;
    const projects = this.audits.folders
      .filter(({ name }) => reach === 'user' || name !== undefined)
      .map(({ project }) => project);
    if (projects.length === 0) throw new UserError('Open a folder first.');
    await withProgress('Installing the gate…', async () => {
      for (const project of projects) {
        await installGate(project, [...agentsInUse(project), 'vscode'], reach, this.programFolder);
      }
      await this.audits.rescan();
    });
    await this.showStatus();
  }

  async uninstall(): Promise<void> {
    const projects = this.audits.folders.map(({ project }) => project);
    const remove = (ofUser: boolean): Uninstalled[] =>
      projects.map((project) => uninstallGate(project, GATED_AGENTS, ofUser));
    const inProjects = remove(false);
    const results = inProjects.some(({ files }) => files.length > 0) ? inProjects : remove(true);

    const files = results.flatMap((result) => result.files);
    const leftEmpty = results.flatMap((result) => result.leftEmpty);
    const notes = projects.flatMap((project) =>
      uninstallNotes(leftEmpty, remainingInstalls(project)),
    );
    const sentences = unique(notes);
    if (files.length > 0) sentences.unshift(`Removed the gate from ${listSome(files, 5)}.`);
    await withProgress('Removing the gate…', () => this.audits.rescan());
    void this.notices.inform(sentences.join(' ') || 'The gate is not installed.');
  }

  async showStatus(): Promise<void> {
    const proofs = this.audits.folders.map(({ project, saved }) => provenHooks(project, saved));
    const hooks = (
      await withProgress('Sending each hook a test call…', () => Promise.all(proofs))
    ).flat();
    const message = statusMessage(hooks);
    if (hooks.some(isStopped)) void this.warnOfStopped(message);
    else void this.notices.inform(message);
  }

  private async warnOfStopped(message: string): Promise<void> {
    // A notification with no button shows only its first line.
    const choice = await this.notices.warn(message, 'Check Again');
    if (choice) await commands.executeCommand('grantwatch.gateStatus');
  }

  async chooseMode(given?: unknown): Promise<void> {
    const { home } = this.audits.machine;
    const current = gateSettings(home).mode;
    const modes = MODES.map((mode) => ({
      mode,
      label: mode,
      description: mode === current ? `${MEANINGS[mode]} (current)` : MEANINGS[mode],
    }));
    const items = [...modes, ...MORE_CHOICES];
    const chosen =
      items.find(({ label }) => label === given) ??
      (await window.showQuickPick(items, { title: 'The gate' }));

    if (chosen && 'mode' in chosen) changeGateSettings(home, { mode: chosen.mode });
    else if (chosen) await commands.executeCommand(chosen.command);
    this.update();
  }

  async showLog(): Promise<void> {
    const { home } = this.audits.machine;
    catchUp(home);
    const lines = readLog(home).reverse().flatMap(describeEntry);
    await window.showTextDocument(
      this.documents.readOnly(
        '/Gate.log',
        'log',
        lines.join('\n') || 'No call has been held or denied.',
      ),
    );
  }

  dispose(): void {
    this.subscription.dispose();
    this.item.dispose();
  }

  private update(): void {
    const hooks = this.audits.folders.flatMap(({ project, saved }) =>
      installedHooks(project, saved),
    );
    const obstacles = obstaclesOf(hooks);
    const isInstalled = hooks.length > 0;
    let mode: GateSettings['mode'] | undefined;
    try {
      this.approvals.listen(isInstalled);
      mode = this.syncSettings(isInstalled).mode;
    } catch (error) {
      obstacles.push(causeOf(error));
    }

    const { item } = this;
    if (obstacles.length > 0) {
      item.text = `$(warning) ${statusBarText(hooks, mode)}`;
      item.tooltip = obstacles.join('\n');
      item.backgroundColor = new ThemeColor('statusBarItem.warningBackground');
    } else {
      item.text = `$(lock) ${statusBarText(hooks, mode)}`;
      item.tooltip = mode && MEANINGS[mode];
      item.backgroundColor = undefined;
    }
    if (isInstalled) item.show();
    else item.hide();
  }

  /** The hook cannot see the editor's settings, so the diagnostic mode is copied to its own. */
  private syncSettings(isInstalled: boolean): GateSettings {
    const { home } = this.audits.machine;
    const current = gateSettings(home);
    const diagnostic = settings().diagnosticMode;
    if (isInstalled && current.diagnostic !== diagnostic) changeGateSettings(home, { diagnostic });
    return current;
  }
}
