import { chmodSync, existsSync, rmSync, rmdirSync } from 'node:fs';
import type { GatedAgent } from '../../core/agents/own-hook.ts';
import { dirname, join, shorten } from '../../core/base/paths.ts';
import { edited } from '../../core/fixes/fix.ts';
import { withAddition } from '../../core/fixes/insertion.ts';
import { withoutNodes } from '../../core/fixes/removal.ts';
import type { Node } from '../../core/formats/tree.ts';
import { locate, whereOf } from '../../core/model/located.ts';
import { type Source, readSource } from '../../core/model/source.ts';
import { writeAtomically } from '../../workspace/atomic-write.ts';
import { UserError } from '../../workspace/errors.ts';
import type { Project } from '../../workspace/project.ts';
import { readText } from '../../workspace/text-file.ts';
import { prepareWrite } from '../../workspace/write-fix.ts';
import { installLauncher } from './launcher.ts';
import {
  INSTRUCTIONS,
  INSTRUCTION_PATHS,
  PLACEMENTS,
  type Placement,
  type Reach,
  hooksOf,
} from './placements.ts';

const placementsOf = (agents: readonly GatedAgent[]): Placement[] =>
  PLACEMENTS.filter((placement) => placement.agents.some((agent) => agents.includes(agent)));

function hookFile(
  { root, machine, locations }: Project,
  placement: Placement,
  reach: Reach,
): Source {
  const path = join(root, placement.paths(machine)[reach]);
  const placed = locations.identify(root, path);
  if (!placed) throw new UserError(`${path} is no place for hooks.`);
  return readSource({ ...placed, text: '', ...readText(path) });
}

/** The text without our hooks, and without the lists and tables that only they filled. */
function withoutOurs(source: Source): string {
  const gone = new Set<Node>(source.ownHooks);
  for (const { parent: list } of source.ownHooks) {
    for (const holder of [list, list?.parent]) {
      if (holder?.children.every((child) => gone.has(child))) gone.add(holder);
    }
  }
  return gone.size > 0 ? withoutNodes(source, gone) : source.text;
}

const isWhollyOurs = ({ whollyOurs }: Placement, { grants }: Source): boolean =>
  whollyOurs === true && !grants.some(({ role }) => role === 'program');
const instructionFiles = ({ root }: Project, { agents }: Placement): string[] =>
  agents.flatMap((agent) => INSTRUCTION_PATHS[agent] ?? []).map((path) => `${root}/${path}`);
const isOurInstruction = (path: string): boolean =>
  readText(path)?.text.replaceAll('\r\n', '\n') === INSTRUCTIONS;

function writeReadOnly(path: string, text: string): void {
  if (existsSync(path)) chmodSync(path, 0o644);
  writeAtomically(path, text);
  chmodSync(path, 0o444);
}

/** Adds the hooks, and keeps all else in each file. Returns the files. If one cannot be changed, none is. */
export async function installGate(
  project: Project,
  agents: readonly GatedAgent[],
  reach: Reach,
  programFolder: string,
): Promise<string[]> {
  const { machine, context } = project;
  const steps = placementsOf(agents).flatMap((placement): { path: string; write: () => void }[] => {
    const source = hookFile(project, placement, reach);
    const {
      path,
      problems: [problem],
    } = source;
    const hooks = Object.entries(hooksOf(placement, reach, machine));
    const instructions =
      reach === 'shared'
        ? instructionFiles(project, placement)
            .filter((each) => !existsSync(each) || isOurInstruction(each))
            .map((each) => ({ path: each, write: () => writeReadOnly(each, INSTRUCTIONS) }))
        : [];
    if (isWhollyOurs(placement, source)) {
      return [
        {
          path,
          write: () =>
            writeReadOnly(
              path,
              `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks.map(([event, hook]) => [event, [hook]])) }, null, 2)}\n`,
            ),
        },
        ...instructions,
      ];
    }
    if (problem) {
      throw new UserError(
        `${whereOf(locate({ source, span: problem.span }, context))}: ${problem.message}. Repair it first; nothing was changed.`,
      );
    }
    const { text } = hooks.reduce(
      (current, [event, value]) =>
        edited(source, withAddition(current, { keys: ['hooks', event], appends: true, value })),
      edited(source, withoutOurs(source)),
    );
    return [{ path, write: prepareWrite({ source, text }) }, ...instructions];
  });
  await installLauncher(machine, programFolder);
  for (const { write } of steps) write();
  return steps.map(({ path }) => shorten(path, context));
}

/** Takes the hooks out again. A file that held nothing else goes. Returns the files. */
export function uninstallGate(
  project: Project,
  agents: readonly GatedAgent[],
  ofUser: boolean,
): string[] {
  const changed: string[] = [];
  const remove = (path: string): void => {
    rmSync(path, { force: true });
    try {
      for (
        let folder = dirname(path);
        /\/\.\w+(\/\w+)?$/.test(folder) && folder !== project.root;
        folder = dirname(folder)
      ) {
        rmdirSync(folder);
      }
    } catch {
      // The folder holds other files.
    }
  };
  for (const placement of placementsOf(agents)) {
    for (const reach of ofUser ? (['user'] as const) : (['local', 'shared'] as const)) {
      const source = hookFile(project, placement, reach);
      if (source.ownHooks.length === 0) continue;
      const text = withoutOurs(source);
      if (isWhollyOurs(placement, source) || /^\s*\{\s*\}\s*$/.test(text)) remove(source.path);
      else prepareWrite({ source, text })();
      changed.push(source.path);
    }
    const instructions = ofUser
      ? []
      : instructionFiles(project, placement).filter(isOurInstruction);
    instructions.forEach(remove);
    changed.push(...instructions);
  }
  return changed.map((path) => shorten(path, project.context));
}

/** The agents that have a source here or at home, or a folder of their own. */
export function agentsInUse({ machine, personal, discovery }: Project): GatedAgent[] {
  const used = new Set([...personal, ...discovery.files].map(({ agent }) => agent.id));
  return PLACEMENTS.flatMap((placement) =>
    placement.agents.filter(
      (agent) => used.has(agent) || (agent !== 'vscode' && existsSync(`${machine.home}/.${agent}`)),
    ),
  );
}
