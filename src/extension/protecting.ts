import { type QuickPickItem, commands, window } from 'vscode';
import type { ProtectOptions, ProtectPlan } from '../app/protect.ts';
import { configIn } from '../core/agents/grantwatch/config.ts';
import { unique } from '../core/base/collections.ts';
import { listSome } from '../core/base/wording.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { BUILT_IN_NAMES } from '../core/hazards/protection-groups.ts';
import { shownPath } from '../core/model/located.ts';
import type { Finding } from '../core/rules/results.ts';
import { installedHooks } from '../gate/install/status.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';
import type { Notices } from './notices.ts';
import { unsavedText } from './open-documents.ts';
import { withoutIcons } from './plain-text.ts';
import { withProgress } from './progress.ts';
import { sheetOfPlan } from './protect-wording.ts';
import { describeProtection } from './protection-rows.ts';
import { type Target, planFor, recordedIn, targetsOf } from './protection-tables.ts';
import type { RefactorPreview } from './refactor-preview.ts';
import type { Revoking } from './revoking.ts';

const INSTALL_GATE = 'Install Gate…';
const DECISIONS = [
  { refuse: false, label: 'Ask', detail: 'A person decides each time' },
  { refuse: true, label: 'Refuse', detail: 'The agent is told no, and nobody is asked' },
];

/** Records protections and writes their guards. Nothing is written but what the user ticks. */
export class Protecting {
  constructor(
    private readonly audits: Audits,
    private readonly preview: RefactorPreview,
    private readonly revoking: Revoking,
    private readonly notices: Notices,
  ) {}

  async protect(): Promise<void> {
    const target = await chooseTarget(targetsOf(this.audits));
    const options = target && (await chooseProtections(target));
    if (options) await this.apply(target, options);
  }

  /** Adds the guards that the recorded protections lack. */
  async applyAgain(target: Target | undefined): Promise<void> {
    if (target) await this.apply(target, {});
  }

  /** The protection that a finding says does not hold, if it says so. */
  failedIn({ rule, risk, source, span }: Finding): (Target & { name: string }) | undefined {
    if (rule !== 'expectation-failed' || risk === 'safe') return undefined;
    const entry = configIn(source).protections.find((each) => each.span.start === span.start);
    const folder = this.audits.folderOf(source);
    if (!entry || !folder) return undefined;
    return { name: entry.name, folder, scope: entry.folder === undefined ? 'user' : 'project' };
  }

  private async apply(target: Target, options: ProtectOptions): Promise<void> {
    const plan = await withProgress('Working out the guards…', async () => {
      await this.audits.rescan();
      return inSlices(planFor(target, options));
    });
    for (const refusal of plan.refusals) void this.notices.warn(refusal);
    if (plan.fixes.length === 0) {
      if (plan.refusals.length === 0) void this.notices.inform('No guard is missing.');
      return;
    }

    const ticked = await this.preview.choose([sheetOfPlan(plan, target.folder.project.context)]);
    if (ticked.length === 0) {
      void this.notices.inform('Nothing was changed. Only ticked changes are applied.');
      return;
    }
    if (await this.revoking.apply(ticked)) void this.tellWritten(ticked, plan, target);
  }

  /** A file that could not be saved has a warning of its own. */
  private async tellWritten(fixes: Fix[], plan: ProtectPlan, target: Target): Promise<void> {
    const { project, saved } = target.folder;
    const paths = fixes
      .filter(({ source }) => unsavedText(source.path) === undefined)
      .map(({ source }) => shownPath(source, project.context));
    if (paths.length === 0) return;

    const sentences = [`Wrote ${listSome(paths, 6)}.`];
    if (target.scope === 'project') sentences.push('Commit this to share it with your team.');

    const gated = installedHooks(project, saved).map(({ agent }): string => agent);
    const open = plan.rows
      .flatMap(({ cells }) => cells)
      .filter(({ held, agent }) => held === 'gate' && !gated.includes(agent.id));
    if (open.length > 0) {
      const agents = unique(open.map(({ agent }) => agent.name)).join(', ');
      sentences.push(`Only the gate closes the gaps in ${agents}.`);
    }
    const buttons = open.length > 0 ? [INSTALL_GATE] : [];
    const choice = await this.notices.inform(sentences.join(' '), ...buttons);
    if (choice) await commands.executeCommand('grantwatch.gateInstall');
  }
}

async function chooseTarget(targets: Target[]): Promise<Target | undefined> {
  if (targets.length <= 1) return targets[0];
  const itemOf = (target: Target): QuickPickItem & { target: Target } => {
    if (target.scope === 'user') {
      return { target, label: 'In all my projects', detail: 'In your own files, for you alone' };
    }
    const where = targets.length > 2 ? withoutIcons(target.folder.name ?? '') : 'this project';
    return { target, label: `In ${where}`, detail: "In the project's files, for the whole team" };
  };
  return (await window.showQuickPick(targets.map(itemOf), { title: 'Protect' }))?.target;
}

async function chooseProtections(target: Target): Promise<ProtectOptions | undefined> {
  const recorded = recordedIn(target);
  const items = unique([...BUILT_IN_NAMES, ...recorded.map(({ name }) => name)]).map((label) => {
    const entries = recorded.filter(({ name }) => name === label);
    const picked = entries.length > 0;
    const description = picked ? 'recorded, and stays' : undefined;
    return { label, picked, description, detail: withoutIcons(describeProtection(label, entries)) };
  });
  const chosen = await window.showQuickPick(items, {
    canPickMany: true,
    ignoreFocusOut: true,
    title: 'What must never run unasked?',
    placeHolder: 'Tick the protections, then press OK. You see each change before it is made.',
  });
  if (!chosen?.length) return undefined;

  const isNew = (label: string): boolean => !recorded.some(({ name }) => name === label);
  const names = chosen.map(({ label }) => label).filter(isNew);
  if (names.length === 0) return {};
  const title = `When an agent tries what falls under ${names.join(', ')}`;
  const decision = await window.showQuickPick(DECISIONS, { title });
  return decision && { names, refuse: decision.refuse };
}
