import { existsSync } from 'node:fs';
import { type GatedAgent, gatedProfiles } from '../../core/agents/profiles.ts';
import { shorten } from '../../core/base/paths.ts';
import { type ListPlacement, type Placement, type Reach, isPlugin } from '../../core/calls/hook.ts';
import { edited } from '../../core/fixes/fix.ts';
import { withAddition } from '../../core/fixes/insertion.ts';
import type { Plain } from '../../core/formats/tree.ts';
import { locate, whereOf } from '../../core/model/located.ts';
import { type Source, isGeneral } from '../../core/model/source.ts';
import {
  type FileChange,
  bytesAt,
  readAndWrite,
  writeFiles,
} from '../../workspace/atomic-write.ts';
import { UserError } from '../../workspace/errors.ts';
import type { Project } from '../../workspace/project.ts';
import { changeFor, checkWritable } from '../../workspace/write-fix.ts';
import { gateSettings } from '../settings.ts';
import { isSharedEntry } from './hook-command.ts';
import { beforeInstall, hookFile, isOnlyOurs, withoutOurs } from './hook-file.ts';
import { INSTRUCTIONS, instructionFiles, isOurInstruction } from './instructions.ts';
import { installLauncher } from './launcher.ts';
import { hooksOf, placementsOf } from './placements.ts';
import { pluginText } from './plugin-file.ts';
import { type Before, InstallRecord } from './record.ts';

interface Step extends FileChange {
  /** Only for a hook file that does not hold the gate yet. */
  before?: Before;
}

const READ_ONLY = 0o444;

/** Adds the hooks, and keeps all else. Returns the files. If one cannot be changed, none is. */
export async function installGate(
  project: Project,
  agents: readonly GatedAgent[],
  reach: Reach,
  programFolder: string,
): Promise<string[]> {
  const { machine, context } = project;
  const plan = (record: InstallRecord): Step[] =>
    placementsOf(agents).flatMap((placement) => [
      hookStep(project, placement, reach, record),
      ...(reach === 'shared' ? instructionSteps(project, placement) : []),
    ]);

  // A broken file is refused before anything is copied. Broken settings would deny every call.
  gateSettings(machine.home);
  readAndWrite(() => plan(new InstallRecord(machine)));
  await installLauncher(machine, programFolder);

  return readAndWrite(() => {
    const record = new InstallRecord(machine);
    const steps = plan(record);
    for (const { path, before } of steps) {
      record.noteFoldersFor(path);
      if (before) record.noteFile(path, before);
    }
    writeFiles([record.asChange(), ...steps]);
    return steps.map(({ path }) => shorten(path, context));
  });
}

function hookStep(
  project: Project,
  placement: Placement,
  reach: Reach,
  record: InstallRecord,
): Step {
  const source = hookFile(project, placement, reach);
  refuseBroken(source, project);
  if (isPlugin(placement)) {
    const text = pluginText(source, placement, reach, project);
    return { ...changeFor({ source, text }), mode: READ_ONLY };
  }

  const isFirst = source.ownHooks.length === 0;
  const known = isFirst ? undefined : record.before(source.path);
  const isOurs = isFirst ? !existsSync(source.path) : isOnlyOurs(placement, source, known);
  const isOwnFile = placement.whollyOurs && isOurs;
  if (!isOwnFile) checkWritable(source.path);

  // A teammate's plain install must not turn the committed hooks into ones for this machine alone.
  const isShared = reach === 'shared' || source.ownHooks.some(isSharedEntry);
  const entries = hooksOf(placement, isShared, project.machine);
  const text = isOwnFile ? ownFileText(entries) : withHooks(source, placement, entries, known);
  return {
    ...changeFor({ source, text }),
    mode: isOwnFile ? READ_ONLY : undefined,
    before: isFirst ? beforeInstall(source, text) : undefined,
  };
}

function refuseBroken(source: Source, { context }: Project): void {
  const [problem] = source.problems;
  if (!problem) return;
  const where = whereOf(locate({ source, span: problem.span }, context));
  throw new UserError(`${where}: ${problem.message}. Repair it first; nothing was changed.`);
}

function ownFileText(entries: Record<string, Plain>): string {
  const lists = Object.entries(entries).map(([event, entry]) => [event, [entry]] as const);
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(lists) }, null, 2)}\n`;
}

function withHooks(
  source: Source,
  placement: ListPlacement,
  entries: Record<string, Plain>,
  before: Before | undefined,
): string {
  let file = edited(source, withoutOurs(source, before));
  if ((placement.whollyOurs || placement.needsVersion) && !file.root?.get('version')) {
    file = edited(source, withAddition(file, { keys: ['version'], appends: false, value: 1 }));
  }
  for (const [event, value] of Object.entries(entries)) {
    file = edited(source, withAddition(file, { keys: ['hooks', event], appends: true, value }));
  }
  return file.text;
}

const instructionSteps = ({ root }: Project, placement: Placement): Step[] =>
  instructionFiles(root, placement)
    .filter((path) => !existsSync(path) || isOurInstruction(path))
    .map((path) => ({ path, content: INSTRUCTIONS, expected: bytesAt(path), mode: READ_ONLY }));

/** The agents that have a source here or at home, or a folder of their own. */
export function agentsInUse({ machine, personal, discovery }: Project): GatedAgent[] {
  const files = [...personal, ...discovery.files].filter((file) => !isGeneral(file));
  const withSources = new Set(files.map(({ agent }) => agent.id));
  return gatedProfiles
    .filter(({ id, home }) => withSources.has(id) || (home && existsSync(home(machine))))
    .map(({ id }) => id);
}
