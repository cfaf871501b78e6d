// A merge answers only for what neither side brought: what was added, or put back, in resolving it.
import type { Widening } from '../../core/drift/index.ts';
import { type Finding, partsOf } from '../../core/rules/results.ts';
import type { SourceHistory } from '../../workspace/source-history.ts';
import { diffCommits } from '../diff-commits.ts';
import type { Candidate } from './candidates.ts';

export async function widenedByMerge(history: SourceHistory, merge: Candidate): Promise<Finding[]> {
  if (await onlyTakesChanges(history, merge)) return [];

  const own = new Map<string, Finding>();
  for (const parent of merge.parents) {
    const { findings } = await diffCommits(history.project, { from: parent, to: merge.id });
    if (findings.length === 0) continue;

    const brought = await broughtByOthers(history, merge, parent);
    for (const finding of findings) {
      const key = keyOf(finding, finding.widening);
      if (!brought.has(key) && !own.has(key)) own.set(key, finding);
    }
  }
  return [...own.values()];
}

/** The usual case: each source that differs was changed by one side alone, and taken as it was. */
async function onlyTakesChanges(history: SourceHistory, merge: Candidate): Promise<boolean> {
  const [one, other, ...more] = merge.parents;
  if (one === undefined || other === undefined || more.length > 0) return false;

  const paths = merge.differences.flat().map(({ path }) => path);
  if (new Set(paths).size < paths.length) return false;

  const base = await history.git.forkPoint(one, other);
  if (base === undefined) return false;
  const sides = await history.differences(
    merge.parents.map((commit) => ({ commit, parent: base })),
  );
  return sides.every((changed, side) => {
    const replaced = new Set(merge.differences[side]?.map(({ path }) => path));
    return !changed.some(({ path }) => replaced.has(path));
  });
}

/** What the other parents widened since they left this one. */
async function broughtByOthers(
  { git, project }: SourceHistory,
  merge: Candidate,
  parent: string,
): Promise<Set<string>> {
  const keys = new Set<string>();
  for (const other of merge.parents.filter((each) => each !== parent)) {
    const from = await git.forkPoint(parent, other);
    for (const finding of (await diffCommits(project, { from, to: other })).findings) {
      keys.add(keyOf(finding, finding.widening));
      for (const part of partsOf(finding)) keys.add(keyOf(finding, part));
    }
  }
  return keys;
}

/** The same for one change, whichever line it is on and whatever it is compared with. */
function keyOf({ rule, path, title }: Finding, widening: Widening | undefined): string {
  const { before, after } = widening ?? {};
  if (after) return `${path} has ${after.identity}`;
  return before ? `${path} lost ${before.identity}` : `${path} ${rule} ${title}`;
}
