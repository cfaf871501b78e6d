import { chmodSync, existsSync } from 'node:fs';
import { type GatedAgent, gatedProfiles } from '../../core/agents/profiles.ts';
import { shorten } from '../../core/base/paths.ts';
import type { Placement, Reach } from '../../core/calls/hook.ts';
import { edited } from '../../core/fixes/fix.ts';
import { withAddition } from '../../core/fixes/insertion.ts';
import { locate, whereOf } from '../../core/model/located.ts';
import { writeAtomically } from '../../workspace/atomic-write.ts';
import { UserError } from '../../workspace/errors.ts';
import type { Project } from '../../workspace/project.ts';
import { prepareWrite } from '../../workspace/write-fix.ts';
import { hookFile, isWhollyOurs, withoutOurs } from './hook-file.ts';
import { INSTRUCTIONS, instructionFiles, isOurInstruction } from './instructions.ts';
import { installLauncher } from './launcher.ts';
import { hooksOf, placementsOf } from './placements.ts';

interface Step {
  path: string;
  write: () => void;
}

/** Adds the hooks, and keeps all else. Returns the files. If one cannot be changed, none is. */
export async function installGate(
  project: Project,
  agents: readonly GatedAgent[],
  reach: Reach,
  programFolder: string,
): Promise<string[]> {
  const steps = placementsOf(agents).flatMap((placement) => [
    hookStep(project, placement, reach),
    ...(reach === 'shared' ? instructionSteps(project, placement) : []),
  ]);
  await installLauncher(project.machine, programFolder);
  for (const { write } of steps) write();
  return steps.map(({ path }) => shorten(path, project.context));
}

function hookStep(project: Project, placement: Placement, reach: Reach): Step {
  const source = hookFile(project, placement, reach);
  const entries = Object.entries(hooksOf(placement, reach, project.machine));
  if (isWhollyOurs(placement, source)) {
    const hooks = Object.fromEntries(entries.map(([event, entry]) => [event, [entry]]));
    return readOnlyStep(source.path, `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`);
  }

  const [problem] = source.problems;
  if (problem) {
    const where = whereOf(locate({ source, span: problem.span }, project.context));
    throw new UserError(`${where}: ${problem.message}. Repair it first; nothing was changed.`);
  }

  let text = withoutOurs(source);
  for (const [event, value] of entries) {
    text = withAddition(edited(source, text), { keys: ['hooks', event], appends: true, value });
  }
  return { path: source.path, write: prepareWrite({ source, text }) };
}

const instructionSteps = ({ root }: Project, placement: Placement): Step[] =>
  instructionFiles(root, placement)
    .filter((path) => !existsSync(path) || isOurInstruction(path))
    .map((path) => readOnlyStep(path, INSTRUCTIONS));

function readOnlyStep(path: string, text: string): Step {
  const write = (): void => {
    if (existsSync(path)) chmodSync(path, 0o644);
    writeAtomically(path, text);
    chmodSync(path, 0o444);
  };
  return { path, write };
}

/** The agents that have a source here or at home, or a folder of their own. */
export function agentsInUse({ machine, personal, discovery }: Project): GatedAgent[] {
  const withSources = new Set([...personal, ...discovery.files].map(({ agent }) => agent.id));
  return gatedProfiles
    .filter(({ id, home }) => withSources.has(id) || (home && existsSync(home(machine))))
    .map(({ id }) => id);
}
