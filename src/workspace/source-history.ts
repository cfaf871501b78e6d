// A project's sources through the commits of its repository.
import { namedOr } from '../core/agents/includes.ts';
import type { Placed } from '../core/agents/locations.ts';
import { contains, join } from '../core/base/paths.ts';
import { type Source, readingSource } from '../core/model/source.ts';
import { Commits, type Difference, type Pair } from './commits.ts';
import { UserError } from './errors.ts';
import { gitPath, sourceAt } from './git-sources.ts';
import { Project } from './project.ts';
import { inSlices } from './slices.ts';
import type { Content } from './text-file.ts';

export interface SourceDifference extends Difference {
  placed: Placed;
}

export const parsed = (placed: Placed, content: Content): Promise<Source> =>
  inSlices(readingSource({ ...placed, ...content }));

export class SourceHistory {
  readonly git: Commits;
  /** The same project without the checkouts inside it, which have histories of their own. */
  readonly project: Project;
  /** The sources that a link leads to, by the path that git has for them. */
  private readonly behindLinks = new Map<string, Placed>();

  constructor({ root, repository, machine, discovery }: Project) {
    if (!repository) throw new UserError(`${root} is in no git repository, so it has no history.`);
    this.git = new Commits(repository);

    const isNested = (path: string): boolean =>
      discovery.repositories.some((folder) => contains(folder, path));
    const files = discovery.files.filter(({ path }) => !isNested(path));
    this.project = new Project(root, machine);
    this.project.discovery = { files, repositories: [] };
    this.project.read();

    for (const file of files) {
      const path = file.target && gitPath(repository, file);
      if (path) this.behindLinks.set(path, file);
    }
  }

  /** For each pair, the sources that differ. */
  async differences(pairs: readonly Pair[]): Promise<SourceDifference[][]> {
    const all = await this.git.differences(pairs);
    return all.map((differences) =>
      differences.flatMap((difference) => {
        const placed = this.placeOf(difference.path);
        return placed ? { ...difference, placed } : [];
      }),
    );
  }

  private placeOf(path: string): Placed | undefined {
    const { git, project } = this;
    const located = this.behindLinks.get(path) ?? sourceAt(git.folder, path, project);
    return namedOr(located, project.named, join(git.folder, path));
  }

  /** A source as a commit has it. `path` is git's. */
  async at(commit: string, path: string, placed: Placed): Promise<Source | undefined> {
    const content = await this.git.fileAt(commit, path);
    return content && parsed(placed, content);
  }
}
