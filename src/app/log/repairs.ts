// Whoever mends a comma did not grant all that the file holds. So a repaired file is held against
// its last version that could be read.
import { type Source, isDropped, isUnknown } from '../../core/model/source.ts';
import type { Finding } from '../../core/rules/results.ts';
import type { SourceHistory } from '../../workspace/source-history.ts';
import { diffCommits } from '../diff-commits.ts';
import type { Versions } from './candidates.ts';

export const isBroken = (source: Source): boolean => isDropped(source) || isUnknown(source);

export async function widenedByCommit(
  history: SourceHistory,
  { from, to }: { from?: string; to: string },
  changed: readonly Versions[],
): Promise<Finding[]> {
  let { findings } = await diffCommits(history.project, { from, to });
  if (from === undefined) return findings;

  for (const file of changed.filter(isRepair)) {
    const isInFile = ({ source }: Finding): boolean => source.path === file.placed.path;
    const readable = await lastReadable(history, from, file);
    const sinceThen = await diffCommits(history.project, { from: readable, to });
    findings = [
      ...findings.filter((each) => !isInFile(each)),
      ...sinceThen.findings.filter(isInFile),
    ];
  }
  return findings;
}

const isRepair = ({ old, now, isLink }: Versions): boolean =>
  !isLink && old !== undefined && now !== undefined && isBroken(old) && !isBroken(now);

/** Undefined if the file was broken from its start. */
async function lastReadable(
  history: SourceHistory,
  tip: string,
  { path, placed }: Versions,
): Promise<string | undefined> {
  for (const commit of (await history.git.graph(tip, { path })).keys()) {
    const source = await history.at(commit, path, placed);
    if (!source || !isBroken(source)) return commit;
  }
  return undefined;
}
