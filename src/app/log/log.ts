// Finds the commits that widened something.
import { type Finding, byImportance } from '../../core/rules/results.ts';
import { type Masked, mask } from '../../core/secrets/mask.ts';
import type { Commit } from '../../workspace/commits.ts';
import type { Project } from '../../workspace/project.ts';
import { SourceHistory } from '../../workspace/source-history.ts';
import { type Candidate, canMatter, touchingSources, versionsOf } from './candidates.ts';
import { widenedByMerge } from './merges.ts';
import { widenedByCommit } from './repairs.ts';

/** Git is asked about so many at a time, so that a limit ends the work early. */
const COMMITS_AT_ONCE = 250;

export interface Authorship {
  commit: string;
  author: Masked;
  date: string;
  subject: Masked;
}

export interface WideningCommit extends Authorship {
  isMerge: boolean;
  /** Worst first. Their lines are those of the files in that commit. */
  findings: Finding[];
}

export const authorshipOf = ({ id, author, date, subject }: Commit): Authorship => ({
  commit: id,
  author: mask(author),
  date,
  subject: mask(subject),
});

export interface LogQuery {
  /** The earliest time of a commit. */
  since?: number;
  onProgress?: (examined: number, total: number) => void;
}

export class Log {
  /** How many commits have been looked at so far. */
  examined = 0;
  /** The commits at which a shallow clone ends. What they changed cannot be told. */
  readonly cutOff: string[] = [];
  private readonly history: SourceHistory;

  constructor(project: Project) {
    this.history = new SourceHistory(project);
  }

  /** Newest first, from HEAD. */
  async *commits({ since, onProgress }: LogQuery): AsyncGenerator<WideningCommit> {
    const { git } = this.history;
    const head = await git.commit('HEAD');
    const graph = head === undefined ? [] : [...(await git.graph(head, { since }))];

    for (let start = 0; start < graph.length; start += COMMITS_AT_ONCE) {
      const batch = graph.slice(start, start + COMMITS_AT_ONCE);
      const candidates = await touchingSources(this.history, batch);
      const byId = new Map(candidates.map((candidate) => [candidate.id, candidate]));

      for (const [id, parents] of batch) {
        onProgress?.(this.examined++, graph.length);
        const candidate = byId.get(id);
        if (parents.length === 0 && (await git.isCutOff(id))) this.cutOff.push(id);
        else if (candidate) yield* await this.judged(candidate);
      }
    }
  }

  /** The commit, if it widened anything. */
  private async judged(candidate: Candidate): Promise<WideningCommit[]> {
    const isMerge = candidate.parents.length > 1;
    const findings = isMerge
      ? await widenedByMerge(this.history, candidate)
      : await this.widenedBy(candidate);
    if (!findings.some(isNews)) return [];

    const commit = authorshipOf(await this.history.git.describe(candidate.id));
    return [{ ...commit, isMerge, findings: findings.filter(isNews).sort(byImportance) }];
  }

  private async widenedBy({ id, parents: [from], differences }: Candidate): Promise<Finding[]> {
    const changed = await versionsOf(this.history, differences.flat());
    return changed.some(canMatter) ? widenedByCommit(this.history, { from, to: id }, changed) : [];
  }
}

/**
 * A file that cannot be read may hide a widening. An expectation that fails would be told again at
 * each later commit.
 */
const isNews = ({ rule }: Finding): boolean => rule === 'widened' || rule === 'unreadable';
