// Finds the commit that added a grant, through reformatting, moves, merges and broken versions.
import type { Placed } from '../../core/agents/locations.ts';
import type { Grant } from '../../core/model/grant.ts';
import { type Source, allGrantsOf } from '../../core/model/source.ts';
import { gitPath } from '../../workspace/git-sources.ts';
import type { Project } from '../../workspace/project.ts';
import { SourceHistory, parsed } from '../../workspace/source-history.ts';
import { type Authorship, authorshipOf } from './log.ts';
import { isBroken } from './repairs.ts';

/** With `cut-off`, it was there already at the commit where a shallow clone ends. */
export type Origin = { kind: 'uncommitted' } | ({ kind: 'added' | 'cut-off' } & Authorship);

/** A file at a commit. `path` is git's. */
interface Version {
  commit: string;
  path: string;
  placed: Placed;
}

/** What a version of a file has, without its text. */
interface Held {
  identities: Set<string>;
  isBroken: boolean;
}

const heldBy = (source: Source | undefined): Held => ({
  identities: new Set(source && allGrantsOf(source).map(({ identity }) => identity)),
  isBroken: source !== undefined && isBroken(source),
});

/** Remembers what it has read, so it holds for one HEAD. It does nothing until it is asked. */
export class Origins {
  private readonly history: SourceHistory;
  private readonly graphs = new Map<string, Promise<Map<string, string[]>>>();
  private readonly versions = new Map<string, Promise<Held>>();

  constructor(project: Project) {
    this.history = new SourceHistory(project);
  }

  /** Undefined for a file that is not this repository's. */
  async of({ source, identity }: Grant): Promise<Origin | undefined> {
    const { git, project } = this.history;
    const placed = project.discovery.files.find(({ path }) => path === source.path);
    const path = placed && gitPath(git.folder, placed);
    if (!path) return undefined;

    const head = await git.commit('HEAD');
    let added = head && (await this.firstWith(identity, { commit: head, path, placed }));
    if (!added) return { kind: 'uncommitted' };

    for (;;) {
      const commit = await git.describe(added.commit);
      const earlier: Version | undefined = await this.movedFrom(identity, added, commit.parents);
      if (earlier) {
        added = earlier;
      } else {
        const isCutOff = commit.parents.length === 0 && (await git.isCutOff(commit.id));
        return { kind: isCutOff ? 'cut-off' : 'added', ...authorshipOf(commit) };
      }
    }
  }

  /** The version since which one file has had the grant, if it has it at `start`. */
  private async firstWith(identity: string, start: Version): Promise<Version | undefined> {
    const graph = await this.graphOf(start);
    let first: Version | undefined;
    let waiting = [...graph.keys()].slice(0, 1);

    while (waiting.length > 0) {
      const [commit = '', ...others] = waiting;
      const version = { ...start, commit };
      const { identities, isBroken } = await this.heldAt(version);
      const parents = graph.get(commit) ?? [];
      if (identities.has(identity)) {
        first = version;
        waiting = parents;
      } else {
        // A version that cannot be read says nothing, so the ones before it are asked.
        waiting = isBroken ? [...parents, ...others] : others;
      }
    }
    return first;
  }

  /** Where it came from, if the commit took it out of another file of the same agent. */
  private async movedFrom(
    identity: string,
    { commit, path, placed }: Version,
    [parent]: readonly string[],
  ): Promise<Version | undefined> {
    if (parent === undefined) return undefined;
    const [differences = []] = await this.history.differences([{ commit, parent }]);
    const others = differences.filter(
      (each) => each.path !== path && each.placed.kind === placed.kind && each.before,
    );

    const ids = others.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    const contents = await this.history.git.contents(ids);
    for (const other of others) {
      const has = async (id = ''): Promise<boolean> => {
        const content = contents.get(id);
        return heldBy(content && (await parsed(other.placed, content))).identities.has(identity);
      };
      if ((await has(other.before)) && !(await has(other.after))) {
        return this.firstWith(identity, { commit: parent, path: other.path, placed: other.placed });
      }
    }
    return undefined;
  }

  private graphOf({ commit, path }: Version): Promise<Map<string, string[]>> {
    return remembered(this.graphs, `${commit} ${path}`, () =>
      this.history.git.graph(commit, { path }),
    );
  }

  private heldAt({ commit, path, placed }: Version): Promise<Held> {
    return remembered(this.versions, `${commit} ${path}`, async () =>
      heldBy(await this.history.at(commit, path, placed)),
    );
  }
}

function remembered<T>(known: Map<string, T>, key: string, make: () => T): T {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}
