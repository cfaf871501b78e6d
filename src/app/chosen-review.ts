// A review in which a person accepts some widenings, and the others stay in view.
import { groupBy } from '../core/base/collections.ts';
import { type Widening, describeChange, widenings } from '../core/drift/index.ts';
import { edited, withSource } from '../core/fixes/fix.ts';
import { Refusal } from '../core/fixes/splice.ts';
import { undoing } from '../core/fixes/undo.ts';
import { type Source, isDropped } from '../core/model/source.ts';
import type { Finding } from '../core/rules/results.ts';
import type { FolderAudit } from './folder-audit.ts';
import { folderOf } from './many-folders.ts';

/** One widening that a review can accept, and the finding that reports it. */
export interface Acceptable {
  widening: Widening;
  finding: Finding;
}

export interface ReviewPlan {
  /** By path, the new baseline. A deleted file has none. */
  baselines: Map<string, Source | undefined>;
  accepted: Acceptable[];
  /** These were chosen, but cannot be accepted apart from the rest of their file. */
  inseparable: Acceptable[];
}

/** A widening in a file that git has is settled by a commit, not by a review. */
export function isReviewable(finding: Finding, folders: readonly FolderAudit[]): boolean {
  const { source, widening } = finding;
  const folder = folderOf(source, folders);
  if (!widening || !folder?.baselines) return false;
  if (folder.hasSource(source.path)) return folder.baselines.isOutsideGit(source);
  return folder.history?.committed.has(source.path) !== true;
}

const isDeleted = ({ source, policy }: Finding): boolean => !policy.sources.includes(source);

/** What a file has lost by being deleted or dropped, it has lost all at once. */
function acceptablesOf(finding: Finding): Acceptable[] {
  const { widening, source } = finding;
  if (!widening) return [];
  if (!widening.parts || isDeleted(finding) || isDropped(source)) return [{ widening, finding }];
  return widening.parts.map((part) => ({ widening: part, finding }));
}

export function listAcceptable(
  findings: readonly Finding[],
  folders: readonly FolderAudit[],
): Acceptable[] {
  const all = findings.filter((finding) => isReviewable(finding, folders)).flatMap(acceptablesOf);

  // A new grant in an unreviewed file is reported twice. `widened` knows what it replaced.
  const drifted = new Set(
    all.filter(({ finding }) => finding.rule === 'widened').map(({ widening }) => widening.after),
  );
  return all.filter(
    ({ finding, widening }) =>
      finding.rule === 'widened' || !widening.after || !drifted.has(widening.after),
  );
}

/**
 * Goes by the files as they were listed, so that what is written during the question is not
 * accepted with it. The `others` are taken as they are, but for those with a listed widening.
 */
export function planReview(
  listed: readonly Acceptable[],
  chosen: ReadonlySet<Acceptable>,
  others: readonly Source[],
): ReviewPlan {
  const byPath = groupBy(listed, ({ finding }) => finding.source.path);
  const unwidened = others.filter(({ path }) => !byPath.has(path));
  const plan: ReviewPlan = {
    baselines: new Map(unwidened.map((source) => [source.path, source])),
    accepted: [],
    inseparable: [],
  };

  for (const [path, own] of byPath) {
    const taken = own.filter((each) => chosen.has(each));
    const finding = taken[0]?.finding;
    if (!finding) continue;

    const left = own.filter((each) => !chosen.has(each)).map(({ widening }) => widening);
    const baseline = without(left, finding);
    if (baseline) {
      plan.baselines.set(path, isDeleted(finding) ? undefined : baseline);
      plan.accepted.push(...taken);
    } else {
      plan.inseparable.push(...taken);
    }
  }
  return plan;
}

/** The file as it would be without these widenings, if each of them still shows against that. */
function without(left: readonly Widening[], { source, policy }: Finding): Source | undefined {
  const [first, ...rest] = left;
  if (!first) return source;

  try {
    const baseline = edited(source, undoing(policy, [first, ...rest]).text);
    const remaining = new Set(widenings(withSource(policy, baseline), policy).map(subjectOf));
    return left.every((widening) => remaining.has(subjectOf(widening))) ? baseline : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

const subjectOf = (widening: Widening): string => widening.after?.text ?? describeChange(widening);

export function storeReview({ baselines }: ReviewPlan, folders: readonly FolderAudit[]): void {
  const sources = [...baselines.values()].filter((source) => source !== undefined);
  for (const folder of folders) {
    const own = sources.filter(({ path }) => folder.hasSource(path));
    folder.baselines?.review(own, (path) => baselines.has(path));
  }
}
