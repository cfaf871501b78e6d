import { GATED_AGENTS, type GatedAgent } from '../../core/agents/profiles.ts';
import { unique } from '../../core/base/collections.ts';
import { shorten } from '../../core/base/paths.ts';
import { type Placement, type Reach, isPlugin } from '../../core/calls/hook.ts';
import { type Source, isUnknown } from '../../core/model/source.ts';
import {
  type FileChange,
  bytesAt,
  readAndWrite,
  writeFiles,
} from '../../workspace/atomic-write.ts';
import { UserError, causeOf } from '../../workspace/errors.ts';
import { realPath } from '../../workspace/machine.ts';
import type { Project } from '../../workspace/project.ts';
import { changeFor, checkWritable } from '../../workspace/write-fix.ts';
import { type Place, hookFile, isBare, isOnlyOurs, withoutOurs } from './hook-file.ts';
import { instructionFiles, isOurInstruction } from './instructions.ts';
import { agentsOf, placementsOf } from './placements.ts';
import { InstallRecord } from './record.ts';

export interface Uninstalled {
  files: string[];
  /** Those of the files that hold nothing else, and stay since they may be the user's. */
  leftEmpty: string[];
  /** The names of the agents that were not chosen, but called the gate through the same files. */
  alsoLost: string[];
}

export interface Remaining {
  /** The files that hold our hooks. */
  installed: string[];
  /** Those that may, and cannot be read. */
  unread: string[];
}

interface Removal extends FileChange {
  leavesEmpty?: boolean;
  /** Set for a file of hooks. */
  placement?: Placement;
}

/** Takes the hooks out again, and deletes what an install made for them. */
export function uninstallGate(
  project: Project,
  agents: readonly GatedAgent[],
  ofUser: boolean,
): Uninstalled {
  const removals = readAndWrite(() => {
    const record = new InstallRecord(project.machine);
    const planned = placementsOf(agents).flatMap((placement) => [
      ...hookFiles(project, placement, ofUser ? ['user'] : ['local', 'shared'])
        .filter(holdsOurs)
        .map((source) => ({ ...hookRemoval(placement, source, record), placement })),
      ...(ofUser ? [] : instructionRemovals(project, placement)),
    ]);
    if (planned.length === 0) return planned;

    writeFiles(planned);
    forget(record, planned);
    return planned;
  });

  const shown = ({ path }: Removal): string => shorten(path, project.context);
  const affected = removals.flatMap(({ placement }) => (placement ? agentsOf(placement) : []));
  return {
    files: removals.map(shown),
    leftEmpty: removals.filter(({ leavesEmpty }) => leavesEmpty).map(shown),
    alsoLost: unique(affected.filter(({ id }) => !agents.includes(id)).map(({ name }) => name)),
  };
}

function forget(record: InstallRecord, removals: readonly Removal[]): void {
  const paths = removals.map(({ path }) => path);
  record.forget(paths);
  try {
    writeFiles([record.asChange()]);
  } catch (error) {
    throw new UserError(`The gate was removed from ${paths.join(', ')}. But ${causeOf(error)}`);
  }
}

/** The gate's hooks for any agent, here, at the top of the repository, or for the user. */
export function remainingInstalls(project: Project): Remaining {
  const { root, repository = root, machine, locations } = project;
  const top = { root: repository, machine, locations };
  const sources = placementsOf(GATED_AGENTS).flatMap((placement) => [
    ...hookFiles(project, placement, ['local', 'shared', 'user']),
    ...(repository === root ? [] : hookFiles(top, placement, ['local', 'shared'])),
  ]);
  const shown = ({ path }: Source): string => shorten(path, project.context);
  return {
    installed: sources.filter(holdsOurs).map(shown),
    unread: sources.filter(mayHideOurs).map(shown),
  };
}

/** What a person should know after an uninstall. */
export function uninstallNotes(leftEmpty: string[], { installed, unread }: Remaining): string[] {
  return unique([
    ...leftEmpty.map((path) => `${path} is empty. It stays, since it may be older than the gate.`),
    ...installed.map((path) => `The gate is still installed in ${path}.`),
    ...unread.map((path) => `${path} cannot be read, and may still hold the gate.`),
  ]);
}

const holdsOurs = ({ ownHooks }: Source): boolean => ownHooks.length > 0;

function mayHideOurs(source: Source): boolean {
  if (holdsOurs(source) || source.problems.length === 0) return false;
  return source.text === '' ? isUnknown(source) : source.text.includes('.grantwatch');
}

/** Each file once, although several reaches or links may lead to it. */
function hookFiles(place: Place, placement: Placement, reaches: Reach[]): Source[] {
  const sources = reaches.map((reach) => hookFile(place, placement, reach));
  return [...new Map(sources.map((source) => [realPath(source.path), source])).values()];
}

function hookRemoval(placement: Placement, source: Source, record: InstallRecord): Removal {
  if (isPlugin(placement)) return { ...changeFor({ source, text: '' }), content: null };
  // The file that bears our name is read-only because we made it so.
  if (!placement.whollyOurs) checkWritable(source.path);

  const before = record.before(source.path);
  const text = withoutOurs(source, before);
  const change = changeFor({ source, text });
  if (isOnlyOurs(placement, source, before)) return { ...change, content: null };
  return { ...change, leavesEmpty: !before && isBare(text) };
}

const instructionRemovals = ({ root }: Project, placement: Placement): Removal[] =>
  instructionFiles(root, placement)
    .filter(isOurInstruction)
    .map((path) => ({ path, content: null, expected: bytesAt(path) }));
