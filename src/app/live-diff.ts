// Finds what a change widened at the moment that it is made.
import { Auditor } from '../core/audit/auditor.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { groupBy } from '../core/base/collections.ts';
import { contains } from '../core/base/paths.ts';
import type { Steps } from '../core/base/steps.ts';
import { isManifest } from '../core/model/plugin.ts';
import { type Source, inProject } from '../core/model/source.ts';
import { type Finding, byImportance } from '../core/rules/results.ts';
import type { FolderAudit } from './folder-audit.ts';

export interface Change {
  folder: FolderAudit;
  /** Null where the file was not there. */
  before: Source | null;
  after: Source | null;
  /** It is in an open document, not on disk. */
  inBuffer?: boolean;
  /**
   * Its text at HEAD before the change, if the new text has been on disk before. Then it may be a
   * checkout.
   */
  returning?: { committed: string | undefined };
}

/** The state up to which a change is judged. */
type Latest = (change: Change) => Source | null;

export const pathOfChange = ({ before, after }: Change): string => (after ?? before)?.path ?? '';

/** Worst first. Only the policies that the changes touch are audited. */
export function* liveDiff(
  changes: readonly Change[],
  settings: AuditInput['settings'],
  latest: Latest = (change) => change.after,
): Steps<Finding[]> {
  const findings: Finding[] = [];
  for (const [{ input }, own] of groupBy(changes, (change) => change.folder)) {
    if (!input) continue;
    const paths = new Set(own.map(pathOfChange));
    const audit = yield* new Auditor().steps({ ...narrowedTo(own, input, latest), settings });
    findings.push(
      ...audit.findings.filter(({ rule, source }) => rule === 'widened' && paths.has(source.path)),
    );
  }
  return findings.sort(byImportance);
}

const isOurs = (source: Source): boolean => source.agent.id === 'grantwatch';

function appliesBeside(source: Source, touched: Source): boolean {
  if (source.agent !== touched.agent) return false;
  // A plugin has its name from its manifest.
  if (source.optional) return isManifest(source) && source.plugin?.root === touched.plugin?.root;
  return !inProject(source) || contains(source.folder ?? '', touched.folder ?? '');
}

function narrowedTo(changes: readonly Change[], input: AuditInput, latest: Latest): AuditInput {
  const paths = new Set(changes.map(pathOfChange));
  const touched = changes.flatMap(({ before, after }) => after ?? before ?? []);
  const around = input.sources
    .filter((source) => !paths.has(source.path))
    .filter((source) => isOurs(source) || touched.some((other) => appliesBeside(source, other)));
  const sources = [...around, ...changes.flatMap((change) => latest(change) ?? [])];

  // Our own settings keep their baseline, so that an edit to them cannot hide the change.
  const ourPaths = new Set(sources.filter(isOurs).map(({ path }) => path));
  const baselines = new Map([...(input.baselines ?? [])].filter(([path]) => ourPaths.has(path)));
  for (const change of changes) baselines.set(pathOfChange(change), change.before);
  return { context: input.context, sources, baselines, changesOnly: true };
}

/** The changed source as its folder last read it. */
export function asLastRead(change: Change): Source | null {
  const sources = change.inBuffer ? change.folder.input?.sources : change.folder.saved;
  return sources?.find(({ path }) => path === pathOfChange(change)) ?? null;
}

/** HEAD moved, and took the file to a state that the user has had before. */
export function isKnownCheckout(change: Change): boolean {
  const committed = change.folder.history?.committed.get(pathOfChange(change))?.text;
  if (!change.returning || committed === change.returning.committed) return false;
  return committed?.replaceAll('\r\n', '\n') === change.after?.text.replaceAll('\r\n', '\n');
}
