import { type Disposable, StatusBarAlignment, ThemeColor, commands, window } from 'vscode';
import { agentById } from '../core/agents/index.ts';
import { GATED_AGENTS } from '../core/agents/own-hook.ts';
import { listSome } from '../core/base/wording.ts';
import { agentsInUse, installGate, uninstallGate } from '../gate/install/install.ts';
import { refreshLauncher } from '../gate/install/launcher.ts';
import type { Reach } from '../gate/install/placements.ts';
import { type HookState, installedHooks, provenHooks } from '../gate/install/status.ts';
import { describeEntry, readLog } from '../gate/log.ts';
import { type GateSettings, MODES, changeGateSettings, gateSettings } from '../gate/settings.ts';
import { UserError, causeOf } from '../workspace/errors.ts';
import type { Approvals } from './approvals.ts';
import type { Audits } from './audits.ts';
import type { Documents } from './documents.ts';
import type { Notices } from './notices.ts';
import { settings } from './settings.ts';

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
const MEANINGS: Record<GateSettings['mode'], string> = {
  risky: 'High-risk calls need a person',
  all: 'Every call needs a person',
  off: 'Only self-widening and new MCP servers are held',
};

const nameOf = ({ agent }: HookState): string => agentById(agent)?.name ?? agent;
const namesOf = (hooks: readonly HookState[]): string[] => [...new Set(hooks.map(nameOf))];
const obstaclesOf = (hooks: readonly HookState[]): string[] => [
  ...new Set(
    hooks
      .filter(({ obstacles }) => obstacles.length > 0)
      .map((hook) => `Not live for ${nameOf(hook)}: ${hook.obstacles.join('; ')}.`),
  ),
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
    for (const project of projects) {
      await installGate(project, [...agentsInUse(project), 'vscode'], reach, this.programFolder);
    }
    await this.audits.rescan();
    await this.showStatus();
  }

  async uninstall(): Promise<void> {
    const remove = (ofUser: boolean): string[] =>
      this.audits.folders.flatMap(({ project }) => uninstallGate(project, GATED_AGENTS, ofUser));
    const inProjects = remove(false);
    const files = inProjects.length > 0 ? inProjects : remove(true);
    await this.audits.rescan();
    void this.notices.inform(
      files.length > 0
        ? `Removed the gate from ${listSome(files, 5)}.`
        : 'The gate is not installed.',
    );
  }

  async showStatus(): Promise<void> {
    const hooks = (
      await Promise.all(
        this.audits.folders.map(({ project, saved }) => provenHooks(project, saved)),
      )
    ).flat();
    const live = namesOf(hooks.filter(({ obstacles }) => obstacles.length === 0));
    const stopped = obstaclesOf(hooks);
    const message = [
      hooks.length === 0
        ? 'The gate is not installed.'
        : live.length > 0
          ? `The gate is live for ${live.join(', ')}. Agents that are running need a restart.`
          : '',
      ...stopped,
    ]
      .join(' ')
      .trim();
    // A notification with no button shows only its first line.
    if (stopped.length > 0) {
      void this.notices
        .warn(message, 'Check Again')
        .then((choice) => choice && commands.executeCommand('grantwatch.gateStatus'));
    } else void this.notices.inform(message);
  }

  async chooseMode(given?: unknown): Promise<void> {
    const { home } = this.audits.machine;
    const items = [
      ...MODES.map((mode) => ({
        label: mode,
        description: `${MEANINGS[mode]}${mode === gateSettings(home).mode ? ' (current)' : ''}`,
        command: undefined,
      })),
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
    const chosen =
      items.find(({ label }) => label === given) ??
      (await window.showQuickPick(items, { title: 'The gate' }));
    if (chosen?.command) await commands.executeCommand(chosen.command);
    else if (chosen) changeGateSettings(home, { mode: chosen.label as GateSettings['mode'] });
    this.update();
  }

  async showLog(): Promise<void> {
    const lines = readLog(this.audits.machine.home).reverse().flatMap(describeEntry);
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
    const stopped = namesOf(hooks.filter((hook) => hook.obstacles.length > 0));
    let mode: GateSettings['mode'] | undefined;
    try {
      this.approvals.listen(hooks.length > 0);
      const { home } = this.audits.machine;
      const { diagnosticMode: diagnostic } = settings();
      const current = gateSettings(home);
      if (hooks.length > 0 && current.diagnostic !== diagnostic) {
        changeGateSettings(home, { diagnostic });
      }
      mode = current.mode;
    } catch (error) {
      obstacles.push(causeOf(error));
    }
    this.item.text = `${obstacles.length > 0 ? '$(warning)' : '$(lock)'} Gate: ${mode ?? 'unknown'}${stopped.length > 0 ? ` · ${stopped.length} not live` : ''}`;
    this.item.tooltip = obstacles.join('\n') || (mode && MEANINGS[mode]);
    this.item.backgroundColor =
      obstacles.length > 0 ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    if (hooks.length > 0) this.item.show();
    else this.item.hide();
  }
}
