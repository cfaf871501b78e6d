// All that the audit of one subject can see. An equal input therefore has an equal outcome.
import { extended, isSameList } from '../base/collections.ts';
import { earlierLaunches } from '../drift/launches.ts';
import type { Baselines } from '../drift/moves.ts';
import type { Source } from '../model/source.ts';
import type { Subject } from '../model/subjects.ts';
import type { AuditInput } from './input.ts';

export interface SubjectInput extends Subject {
  /** Of the audited folder, which may lie above the subject's. */
  place: AuditInput['context'];
  extraDangerousCommands: string[];
  /** Of the subject's own paths, those that changed. */
  baselines: Baselines;
  /** Of the subject's own paths, those that nobody has reviewed. */
  unreviewed: ReadonlySet<string>;
  changesOnly: boolean;
  grantsOnly: boolean;
}

/** Leaves out what is about other subjects' files, so that a change there does not count here. */
export function inputFor(
  subject: Subject,
  input: AuditInput,
  extraDangerousCommands: string[],
): SubjectInput {
  const baselines = new Map<string, Source | null>();
  const unreviewed = new Set<string>();
  for (const path of subject.own) {
    const old = input.baselines?.get(path);
    if (old !== undefined) baselines.set(path, old && partFor(subject, old));
    if (input.unreviewed?.has(path)) unreviewed.add(path);
  }
  return extended(subject, {
    place: input.context,
    extraDangerousCommands,
    baselines,
    unreviewed,
    changesOnly: input.changesOnly === true,
    grantsOnly: input.grantsOnly === true,
  });
}

/** Of a file's baseline, a launch is held against the one that it was, if any. */
function partFor({ launchFile, sources }: Subject, old: Source): Source | null {
  const launch = sources.at(-1);
  if (!launchFile || !launch) return old;
  return earlierLaunches(old, launchFile).get(launch) ?? null;
}

/**
 * Sources and the place are compared by identity, since each stays the same object until its text
 * changes. The compiler refuses a field of the input that has no line here.
 */
export function isSameInput(a: SubjectInput, b: SubjectInput): boolean {
  const isSame: Record<keyof SubjectInput, boolean> = {
    id: a.id === b.id,
    agent: a.agent === b.agent,
    folder: a.folder === b.folder,
    sectionOnly: a.sectionOnly === b.sectionOnly,
    launchFile: a.launchFile === b.launchFile,
    own: isSameList([...a.own], [...b.own]),
    sources: isSameList(a.sources, b.sources),
    place: a.place === b.place,
    extraDangerousCommands: isSameList(a.extraDangerousCommands, b.extraDangerousCommands),
    baselines: isSameList([...a.baselines].flat(), [...b.baselines].flat()),
    unreviewed: isSameList([...a.unreviewed], [...b.unreviewed]),
    changesOnly: a.changesOnly === b.changesOnly,
    grantsOnly: a.grantsOnly === b.grantsOnly,
  };
  return Object.values(isSame).every(Boolean);
}
