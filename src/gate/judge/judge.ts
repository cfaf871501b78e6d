// Judges one tool call, by the steps in docs/gate.md.
import { existsSync, readFileSync } from 'node:fs';
import { CONFIG_PATH } from '../../core/agents/grantwatch/profile.ts';
import { unique } from '../../core/base/collections.ts';
import { type Place, dirname } from '../../core/base/paths.ts';
import { worstFirst } from '../../core/base/risk.ts';
import type { Call, Hold } from '../../core/calls/call.ts';
import { withBothLineEnds } from '../../core/calls/windows.ts';
import { assessBesideChanges } from '../../core/hazards/assess.ts';
import { withinTime } from '../../core/matching/bounded.ts';
import type { Site, Surroundings } from '../../core/model/action.ts';
import { isCheckout } from '../../workspace/repository.ts';
import type { GateSettings } from '../settings.ts';
import { inTime, inspectionOf } from './closer-look.ts';
import { screen } from './screen.ts';

export interface Judging {
  mode: GateSettings['mode'];
  /** Holds the hook's own code. */
  programFolder: string;
  /** The event is long enough to need a time limit. */
  isLong: boolean;
}

const JUDGING_MS = 3000;

export async function judge(call: Call, site: Site, judging: Judging): Promise<Hold | undefined> {
  const { mode, programFolder, isLong } = judging;
  const bounded = <T>(work: () => T): T => (isLong ? withinLimit(work) : work());

  const { holds, doubts } = bounded(() => screen(call, site, programFolder));
  if (holds.some(({ outcome }) => outcome === 'deny')) return combined(holds);

  const runsCommand = call.actions.some(({ kind }) => kind === 'shell');
  const needsSettings = mode !== 'off' && runsCommand && hasOwnSettings(site);
  const hasDoubts = doubts.writes.length + doubts.servers.length > 0;
  const inspection = hasDoubts || needsSettings ? await inspectionOf(site.folder) : undefined;

  const extraDangerousCommands =
    inspection && needsSettings ? await inTime(inspection.extraDangerousCommands()) : [];
  const forItsRisk = bounded(() => byMode(call, mode, { ...site, extraDangerousCommands }));

  if (inspection) holds.push(...(await inTime(inspection.holds(doubts))));
  if (forItsRisk) holds.push(forItsRisk);
  return combined(holds);
}

function withinLimit<T>(work: () => T): T {
  const result = withinTime(JUDGING_MS, () => ({ value: work() }));
  if (!result) throw new Error('it took too long');
  return result.value;
}

/** Whether the user or the project lists dangerous commands of their own. */
function hasOwnSettings({ folder, home }: Place): boolean {
  if (listsCommands(home)) return true;
  for (let at = folder; ; at = dirname(at)) {
    if (listsCommands(at)) return true;
    if (dirname(at) === at || isCheckout(at)) return false;
  }
}

function listsCommands(folder: string): boolean {
  const path = `${folder}/${CONFIG_PATH}`;
  return existsSync(path) && readFileSync(path, 'utf8').includes('extraDangerousCommands');
}

/** The last step: whether the mode wants a person for this call. */
export function byMode(
  call: Call,
  mode: GateSettings['mode'],
  surroundings: Surroundings,
): Hold | undefined {
  if (mode === 'off') return undefined;

  const isWindows = surroundings.platform === 'win32';
  const actions = isWindows ? call.actions.flatMap(withBothLineEnds) : call.actions;
  const assessed = actions
    .map((action) => assessBesideChanges(action, surroundings))
    .sort(worstFirst);
  const { risk = 'low', reasons = ['Every call needs a person'] } = assessed[0] ?? {};

  const isUnreadable = assessed.some(({ unreadable }) => unreadable);
  const needsPerson = mode === 'all' || risk === 'high' || isUnreadable;
  return needsPerson ? { outcome: 'ask', risk, reason: reasons.join('; ') } : undefined;
}

/** A refusal wins. Several reasons to ask are all given. */
export function combined(holds: readonly Hold[]): Hold | undefined {
  const refusal = holds.find(({ outcome }) => outcome === 'deny');
  if (refusal) return refusal;

  const [worst] = [...holds].sort(worstFirst);
  if (!worst) return undefined;
  return {
    ...worst,
    reason: unique(holds.map(({ reason }) => reason)).join('; '),
    changes: holds.flatMap(({ changes = [] }) => changes),
  };
}
