// The table of protection by agent, for each place that records any. It is worked out beside the
// audit, and only while the view shows it.
import { type Disposable, EventEmitter } from 'vscode';
import type { FolderAudit } from '../app/folder-audit.ts';
import {
  type ProtectOptions,
  type ProtectPlan,
  agentsToProtect,
  planProtect,
} from '../app/protect.ts';
import { type RecordedProtection, configIn } from '../core/agents/grantwatch/config.ts';
import { CONFIG_PATH } from '../core/agents/grantwatch/profile.ts';
import type { Steps } from '../core/base/steps.ts';
import type { GuardScope } from '../core/model/protector.ts';
import { type HookState, installedHooks } from '../gate/install/status.ts';
import { UserError, causeOf } from '../workspace/errors.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';

/** Where protections are recorded: in a folder, or for the user as seen from that folder. */
export interface Target {
  folder: FolderAudit;
  scope: GuardScope;
}

export interface Table extends Target {
  /** With neither this nor a fault, it is still being worked out. */
  plan?: ProtectPlan;
  fault?: string;
  hooks: HookState[];
}

export function targetsOf({ folders }: Audits): Target[] {
  const projects = folders.filter(({ project }) => project.root !== project.machine.home);
  return [
    ...projects.map((folder): Target => ({ folder, scope: 'project' })),
    ...folders.slice(0, 1).map((folder): Target => ({ folder, scope: 'user' })),
  ];
}

export function recordedIn({ folder, scope }: Target): RecordedProtection[] {
  const { root, machine } = folder.project;
  const path = `${scope === 'user' ? machine.home : root}/${CONFIG_PATH}`;
  return configIn(folder.input?.sources.find((source) => source.path === path)).protections;
}

export function* planFor({ folder, scope }: Target, options?: ProtectOptions): Steps<ProtectPlan> {
  if (!folder.input) throw new UserError('The first audit has not finished yet.');
  const agents = agentsToProtect(folder.project);
  return yield* planProtect(folder.input, { ...options, scope, agents });
}

export class ProtectionTables implements Disposable {
  tables: Table[] = [];
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Counts the audits. Work for an earlier one is dropped. */
  private round = 0;
  private begun = 0;

  constructor(private readonly audits: Audits) {}

  /** After an audit. A table stays as it was until the new one is ready. */
  outdate(): void {
    this.round++;
    const old = this.tables;
    this.tables = targetsOf(this.audits)
      .filter((target) => recordedIn(target).length > 0)
      .map((target) => {
        const isSame = ({ folder, scope }: Target): boolean =>
          folder === target.folder && scope === target.scope;
        return old.find(isSame) ?? { ...target, hooks: [] };
      });
  }

  async ensureFresh(): Promise<void> {
    if (this.begun === this.round || this.tables.length === 0) return;
    const round = (this.begun = this.round);
    const tables = await inSlices(this.during(round, workOut(this.tables)));
    if (!tables || round !== this.round) return;
    this.tables = tables;
    this.changed.fire();
  }

  dispose(): void {
    this.round++;
    this.changed.dispose();
  }

  private *during<T>(round: number, steps: Steps<T>): Steps<T | undefined> {
    while (round === this.round) {
      const step = steps.next();
      if (step.done) return step.value;
      yield;
    }
    return undefined;
  }
}

function* workOut(targets: readonly Target[]): Steps<Table[]> {
  const tables: Table[] = [];
  for (const { folder, scope } of targets) {
    const table: Table = { folder, scope, hooks: [] };
    try {
      table.hooks = installedHooks(folder.project, folder.saved);
      table.plan = yield* planFor(table);
    } catch (error) {
      table.fault = causeOf(error);
    }
    tables.push(table);
  }
  return tables;
}
