// Writes a plan, all of it or none, and keeps the way back.
import { existsSync } from 'node:fs';
import { unique } from '../../core/base/collections.ts';
import { join, shorten } from '../../core/base/paths.ts';
import { installGate } from '../../gate/install/install.ts';
import { placementsOf } from '../../gate/install/placements.ts';
import { uninstallGate } from '../../gate/install/uninstall.ts';
import { type FileChange, bytesAt, writeFiles } from '../../workspace/atomic-write.ts';
import { UserError } from '../../workspace/errors.ts';
import { prepareWrites } from '../../workspace/write-fix.ts';
import { missingFolders, removeEmptyFolders } from '../../workspace/write-target.ts';
import type { SafePlan } from './plan.ts';

export interface Door {
  /** It holds this program, of which the gate runs a copy. */
  programFolder: string;
  /** Only an editor knows. */
  isUnsaved?: (path: string) => boolean;
}

/** Puts every file back as it was. It refuses if one has changed since. */
export type Undo = () => void;

export const gateFiles = ({ gate, project: { root, machine } }: SafePlan): string[] =>
  placementsOf(gate).map((placement) => join(root, placement.paths(machine).local));

/** Every file of an agent or of the project that the plan writes. */
export function filesOf(plan: SafePlan): string[] {
  const rewritten = plan.draft.rewrites.map(({ source }) => source.path);
  return unique([...rewritten, ...gateFiles(plan)]);
}

export const shownFiles = (plan: SafePlan): string[] =>
  filesOf(plan).map((path) => shorten(path, plan.project.context));

export async function applySafe(plan: SafePlan, door: Door): Promise<Undo> {
  const { project, draft, gate } = plan;
  const paths = filesOf(plan);
  refuseUnsaved(paths, door);
  const write = prepareWrites(draft.rewrites);
  const restore = restorer(paths);

  write();
  try {
    // The gate goes into the files as they now are, and is itself written whole or not at all.
    if (gate.length > 0) await installGate(project, gate, 'local', door.programFolder);
  } catch (error) {
    restore(draft.rewrites.map(({ source }) => source.path));
    throw error;
  }

  const written = new Map(paths.map((path) => [path, bytesAt(path)]));
  return () => {
    refuseUnsaved(paths, door);
    const [changed] = [...written].find(([path, bytes]) => !bytesAt(path).equals(bytes)) ?? [];
    if (changed) throw new UserError(`${changed} has changed since, so nothing was undone.`);
    if (gate.length > 0) uninstallGate(project, gate, false);
    restore(paths);
  };
}

function refuseUnsaved(paths: readonly string[], { isUnsaved }: Door): void {
  const unsaved = paths.find((path) => isUnsaved?.(path));
  if (unsaved === undefined) return;
  throw new UserError(`${unsaved} has unsaved edits, so nothing was written. Save or revert it.`);
}

/** Remembers the files, and returns the function that brings some of them back. */
function restorer(paths: readonly string[]): (some: readonly string[]) => void {
  const olds = paths.map((path): FileChange => ({
    path,
    content: existsSync(path) ? bytesAt(path) : null,
  }));
  const newFolders = paths.flatMap(missingFolders);
  return (some) => {
    writeFiles(olds.filter(({ path }) => some.includes(path)));
    removeEmptyFolders(newFolders);
  };
}
