// Picks out the few commits that can have widened something, since auditing one is slow.
import { unique } from '../../core/base/collections.ts';
import { snapshotOf } from '../../core/drift/snapshot.ts';
import { type Source, allGrantsOf, readSource } from '../../core/model/source.ts';
import type { SourceDifference, SourceHistory } from '../../workspace/source-history.ts';

export interface Candidate {
  id: string;
  parents: string[];
  /** The sources that differ from each parent. A first commit has one list too. */
  differences: SourceDifference[][];
}

/** Those that differ from a parent in a source. */
export async function touchingSources(
  history: SourceHistory,
  commits: readonly [id: string, parents: string[]][],
): Promise<Candidate[]> {
  const pairsOf = (commit: string, parents: string[]) =>
    parents.length > 0 ? parents.map((parent) => ({ commit, parent })) : [{ commit }];
  const lists = await history.differences(commits.flatMap(([id, parents]) => pairsOf(id, parents)));

  return commits
    .map(([id, parents]) => ({ id, parents, differences: lists.splice(0, parents.length || 1) }))
    .filter(({ differences }) => differences.some((list) => list.length > 0));
}

/** Both versions of a source. One is absent where the file is new or deleted. */
export interface Versions extends SourceDifference {
  old?: Source;
  now?: Source;
}

export async function versionsOf(
  { git }: SourceHistory,
  differences: readonly SourceDifference[],
): Promise<Versions[]> {
  const ids = differences.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const contents = await git.contents(unique(ids));
  return differences.map((difference) => {
    const [old, now] = [difference.before, difference.after].map((id = '') => {
      const content = contents.get(id);
      return content && readSource({ ...difference.placed, ...content });
    });
    return { ...difference, old, now };
  });
}

/** Most edits of a source are to a skill's prose or an editor's colours, which decide nothing. */
export function canMatter({ old, now, isLink }: Versions): boolean {
  return isLink || meaningOf(old) !== meaningOf(now);
}

function meaningOf(source: Source | undefined): string {
  if (!source) return '';
  // Our own settings, a fault and the gate's hooks count although they are no grants.
  const isMoreThanGrants =
    source.agent.id === 'grantwatch' || source.problems.length + source.ownHooks.length > 0;
  if (isMoreThanGrants) return `text ${source.text}`;
  const grants = allGrantsOf(source);
  if (grants.length === 0) return '';
  return JSON.stringify([snapshotOf(source), grants.map(({ identity }) => identity)]);
}
