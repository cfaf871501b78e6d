import { rmSync, rmdirSync } from 'node:fs';
import type { GatedAgent } from '../../core/agents/profiles.ts';
import { dirname, shorten } from '../../core/base/paths.ts';
import type { Placement, Reach } from '../../core/calls/hook.ts';
import type { Project } from '../../workspace/project.ts';
import { prepareWrite } from '../../workspace/write-fix.ts';
import { hookFile, isWhollyOurs, withoutOurs } from './hook-file.ts';
import { instructionFiles, isOurInstruction } from './instructions.ts';
import { placementsOf } from './placements.ts';

const EMPTY_OBJECT = /^\s*\{\s*\}\s*$/;
/** A dot-folder, or a folder right in one. */
const AGENTS_FOLDER = /\/\.\w+(\/\w+)?$/;

/** Takes the hooks out again. A file that held nothing else goes. Returns the files. */
export function uninstallGate(
  project: Project,
  agents: readonly GatedAgent[],
  ofUser: boolean,
): string[] {
  const reaches: Reach[] = ofUser ? ['user'] : ['local', 'shared'];
  const changed = placementsOf(agents).flatMap((placement) => [
    ...reaches.flatMap((reach) => removeHooks(project, placement, reach) ?? []),
    ...(ofUser ? [] : removeInstructions(project, placement)),
  ]);
  return changed.map((path) => shorten(path, project.context));
}

/** Returns the file, if it held any. */
function removeHooks(project: Project, placement: Placement, reach: Reach): string | undefined {
  const source = hookFile(project, placement, reach);
  if (source.ownHooks.length === 0) return undefined;

  const text = withoutOurs(source);
  if (isWhollyOurs(placement, source) || EMPTY_OBJECT.test(text)) removeFile(source.path, project);
  else prepareWrite({ source, text })();
  return source.path;
}

function removeInstructions(project: Project, placement: Placement): string[] {
  const paths = instructionFiles(project.root, placement).filter(isOurInstruction);
  for (const path of paths) removeFile(path, project);
  return paths;
}

function removeFile(path: string, { root }: Project): void {
  rmSync(path, { force: true });
  try {
    for (let at = dirname(path); AGENTS_FOLDER.test(at) && at !== root; at = dirname(at)) {
      rmdirSync(at);
    }
  } catch {
    // The folder holds other files.
  }
}
