// Loads the inspection, which is a bundle of its own that most calls never need.
import type { Concern } from '../../core/base/risk.ts';
import type { Call } from '../../core/calls/call.ts';
import type { HazardId } from '../../core/hazards/table.ts';
import type { Site } from '../../core/model/action.ts';
import type { Demands } from './demands/demand.ts';
import { notedDemands } from './demands/note.ts';
import type { Inspection } from './inspect.ts';

const INSPECTING_MS = 15_000;

/** The concerns that depend on what is in the folder, or on its branches. */
const LOOKED_AT = [
  'folder-deletion',
  'git-checkout-paths',
  'git-restore',
  'git-force-switch',
  'git-force-rm',
  'git-clean',
  'git-force-remove-worktree',
  'git-force-delete-branch',
  'git-lease-push',
] as const satisfies (HazardId | 'folder-deletion')[];

export type LookedAt = (typeof LOOKED_AT)[number];

export const lookFor = ({ id }: Concern): LookedAt | undefined =>
  LOOKED_AT.find((each) => each === id);

export async function inspectionOf(folder: string): Promise<Inspection> {
  const bundle = await import('./inspect.ts');
  return new bundle.Inspection(folder);
}

/** What the settings demand in a folder. They are read only if they may have changed. */
export async function demandsAt(site: Site): Promise<Demands> {
  return notedDemands(site) ?? (await import('./inspect.ts')).readAndNoteDemands(site);
}

/** The call with the commands of the task or the cell that it runs, if it runs one. */
export async function inFull(call: Call): Promise<Call> {
  if (!call.stored) return call;
  const bundle = await import('./inspect.ts');
  return bundle.withStoredCommands(call, call.stored);
}

export async function inTime<T>(work: Promise<T>, ms = INSPECTING_MS): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const tooLate = new Promise<never>((_, fail) => {
    timer = setTimeout(() => fail(new Error('it took too long')), ms).unref();
  });
  try {
    return await Promise.race([work, tooLate]);
  } finally {
    clearTimeout(timer);
  }
}
