// Walks a repository's history, with commands that compare no text and so start no diff driver.
import { Revisions } from './revisions.ts';

export interface Commit {
  id: string;
  parents: string[];
  author: string;
  /** When it was written, in ISO 8601 with the author's time zone. */
  date: string;
  subject: string;
}

/** A file that differs between a commit and a parent. An id is absent where there is no file. */
export interface Difference {
  path: string;
  before?: string;
  after?: string;
  /** On one side or both, the file is a link. */
  isLink: boolean;
}

export interface Pair {
  commit: string;
  /** Absent for a first commit. */
  parent?: string;
}

/** Ids, each followed by the modes, ids and path of the files that differ. */
const DIFF_FIELD = /([\da-f]{40,})\0|:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/gy;
const LINK_MODE = '120000';

const present = (id = ''): string | undefined => (/^0*$/.test(id) ? undefined : id);

/** Its folder is the top of a repository. */
export class Commits extends Revisions {
  /**
   * Each commit's id and its parents' ids, newest first. With `path`, only the commits that the
   * file's present content came through, each with its parents among those.
   */
  async graph(
    tip: string,
    only: { since?: number; path?: string },
  ): Promise<Map<string, string[]>> {
    const since = only.since ? [`--max-age=${Math.floor(only.since / 1000)}`] : [];
    const path = only.path === undefined ? [] : [`:(literal)${only.path}`];
    const listing = await this.ask([
      'rev-list',
      '--parents',
      '--date-order',
      ...since,
      tip,
      '--',
      ...path,
    ]);

    const graph = new Map<string, string[]>();
    for (const [line] of listing.matchAll(/.+/g)) {
      const [id = '', ...parents] = line.split(' ');
      graph.set(id, parents);
    }
    return graph;
  }

  async describe(id: string): Promise<Commit> {
    const format = '--format=%x00%P%x00%aN%x00%aI%x00%s';
    const text = await this.ask(['rev-list', '--max-count=1', '--encoding=UTF-8', format, id]);
    const [, parents = '', author = '', date = '', subject = ''] = text.trimEnd().split('\0');
    return { id, parents: parents.split(' ').filter(Boolean), author, date, subject };
  }

  /** Whether it has parents that a shallow clone lacks. Git then lists it as a first commit. */
  async isCutOff(id: string): Promise<boolean> {
    const stored = await this.ask(['cat-file', 'commit', id]);
    return /^tree \w+\nparent /.test(stored);
  }

  /** For each pair, all files that differ. Pathspecs would make git many times slower. */
  async differences(pairs: readonly Pair[]): Promise<Difference[][]> {
    if (pairs.length === 0) return [];
    const lines = pairs.map(({ commit, parent }) =>
      parent ? `${commit} ${parent}\n` : `${commit}\n`,
    );
    const flags = ['--stdin', '--always', '--root', '-r', '-z', '--no-renames', '--no-abbrev'];
    const listing = await this.ask(['diff-tree', ...flags], lines.join(''));

    const all: Difference[][] = [];
    for (const [, commit, oldMode, newMode, before, after, path = ''] of listing.matchAll(
      DIFF_FIELD,
    )) {
      const isLink = oldMode === LINK_MODE || newMode === LINK_MODE;
      if (commit) all.push([]);
      else all.at(-1)?.push({ path, before: present(before), after: present(after), isLink });
    }
    if (all.length !== pairs.length) throw new Error('git diff-tree left a commit out');
    return all;
  }
}
