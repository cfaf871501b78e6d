// Turns a range of revisions, as git spells it, into the two commits to compare.
import { UserError } from './errors.ts';
import { Git } from './git.ts';
import type { Project } from './project.ts';

export interface Range {
  from: string;
  to: string;
  endsAtHead: boolean;
}

/** `A...B` or `A..B`. No name of a branch or a tag can hold two dots. */
const RANGE = /^(.*?)(\.{2,3})(.*)$/s;
const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];
const DEEPEN =
  'This clone is shallow: run git fetch --unshallow, or give actions/checkout fetch-depth: 0.';

export class Revisions extends Git {
  /** The commit at which the two histories part, if they share one. */
  async forkPoint(one: string, other: string): Promise<string | undefined> {
    return (await this.ask(['merge-base', one, other])).trim() || undefined;
  }

  /** Where HEAD left the default branch, if it has commits of its own. */
  async forkFromDefaultBranch(): Promise<string | undefined> {
    const head = await this.commit('HEAD');
    if (!head) return undefined;
    for (const name of DEFAULT_BRANCHES) {
      const tip = await this.commit(name);
      if (!tip) continue;
      const fork = await this.forkPoint(tip, head);
      return fork === head ? undefined : fork;
    }
    return undefined;
  }

  async isShallow(): Promise<boolean> {
    return (await this.ask(['rev-parse', '--is-shallow-repository'])).trim() === 'true';
  }

  /** The commit that a part of `--base` names. */
  async named(revision: string): Promise<string> {
    const commit = await this.commit(revision);
    if (commit) return commit;
    const advice = await this.adviceOn(revision);
    throw new UserError(`--base ${revision} names no commit in this repository. ${advice}`);
  }

  private async adviceOn(revision: string): Promise<string> {
    if (await this.commit(`origin/${revision}`)) return `Did you mean origin/${revision}?`;
    return (await this.isShallow()) ? DEEPEN : 'In CI, fetch it first.';
  }
}

/** Undefined where `base` is one revision. A side that is left out is HEAD. */
export async function rangeOf(project: Project, base: string): Promise<Range | undefined> {
  const [, left, dots, right] = RANGE.exec(base) ?? [];
  if (left === undefined || right === undefined) return undefined;
  needRepository(project);

  const git = new Revisions(project.root);
  const [startName, endName] = [left || 'HEAD', right || 'HEAD'];
  const start = await git.named(startName);
  const to = await git.named(endName);
  const from = dots === '..' ? start : await git.forkPoint(start, to);
  if (from) return { from, to, endsAtHead: to === (await git.commit('HEAD')) };

  if (await git.isShallow()) {
    throw new UserError(`The commit at which ${endName} left ${startName} is missing. ${DEEPEN}`);
  }
  throw new UserError(
    `${startName} and ${endName} share no history. To compare them as they are, use --base ${startName}..${endName}`,
  );
}

export function needRepository({ root, repository }: Project): void {
  if (!repository) throw new UserError(`--base needs a git repository, and ${root} is in none.`);
}
