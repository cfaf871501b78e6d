import { existsSync } from 'node:fs';
import { configKind } from '../../core/agents/grantwatch/index.ts';
import { ALLOWLIST_PATHS } from '../../core/agents/grantwatch/profile.ts';
import { namedBy, placeAmong } from '../../core/agents/includes.ts';
import type { Placed } from '../../core/agents/locations.ts';
import { unique } from '../../core/base/collections.ts';
import { memoize, once } from '../../core/base/memo.ts';
import { contains } from '../../core/base/paths.ts';
import type { Agent } from '../../core/model/agent.ts';
import type { Policy } from '../../core/model/policy.ts';
import {
  type Machine,
  type Source,
  isDatabase,
  isGeneral,
  readSource,
} from '../../core/model/source.ts';
import { policyAt } from '../../core/model/subjects.ts';
import { expand } from '../../workspace/discover.ts';
import { Git } from '../../workspace/git.ts';
import { Project } from '../../workspace/project.ts';
import { repositoryOf } from '../../workspace/repository.ts';
import type { Names } from './named-note.ts';
import { filesThatMayName } from './plugin-scripts.ts';

/** The sources around the folder in which a call is made, found without a search of the tree. */
export class Neighbourhood {
  readonly project: Project;
  private readonly atHead = memoize((relative) =>
    new Git(this.project.root).fileAt('HEAD', relative),
  );

  /** Spares reading the sources and their scripts for a path that none of them names. */
  quickNames?: Names;
  /** What the sources around the folder name. */
  readonly named = once(() => namedBy(this.sourcesFor(this.cwd), this.project.context));

  constructor(
    private readonly cwd: string,
    machine: Machine,
  ) {
    this.project = new Project(repositoryOf(cwd) ?? cwd, machine);
  }

  /** Which source a path is, even in another project. */
  identify(path: string): Placed | undefined {
    const located = this.locate(path);
    if (located && !isGeneral(located)) return located;
    if (this.quickNames?.isNamed(path) === false) return located;
    return placeAmong(this.named(), path) ?? located;
  }

  /** Which source a path is to the plugin or skill that it lies in. */
  identifyInPlugin(path: string): Placed | undefined {
    const { project } = this;
    const located = this.locate(path);
    if (located && !isGeneral(located)) return undefined;

    const naming = filesThatMayName(path).flatMap((file) => this.locate(file) ?? []);
    return placeAmong(namedBy(project.read(naming), project.context), path);
  }

  private locate(path: string): Placed | undefined {
    const { locations, root } = this.project;
    const rootOfDisk = path.slice(0, path.indexOf('/') + 1);
    return locations.identify(contains(root, path) ? root : rootOfDisk, path);
  }

  /** The user's sources, and those of one folder and of the project's root. */
  sourcesFor(folder: string): Source[] {
    const { project } = this;
    project.searchMachine();
    const usersOwn = project.personal.filter((placed) => !isDatabase(placed) && !placed.plugin);

    const nearby = this.patternsFor(folder)
      .flatMap((pattern) => expand(pattern))
      .flatMap((path) => this.locate(path) ?? []);
    return project.read([...usersOwn, ...nearby]);
  }

  /** Where the sources that are always loaded can be, in one folder and in the project's root. */
  patternsFor(folder: string): string[] {
    const { locations, root } = this.project;
    const paths = locations.relative
      .filter(({ optional, kind }) => !optional && kind !== configKind)
      .map(({ path }) => path);
    return unique([folder, root]).flatMap((each) => paths.map((path) => `${each}/${path}`));
  }

  policyOf(agent: Agent, folder: string): Policy {
    const context = { ...this.project.context, folder, extraDangerousCommands: [] };
    return policyAt(agent, this.sourcesFor(folder), context);
  }

  async allowlist(): Promise<Source | undefined> {
    try {
      return (
        (await this.committed(ALLOWLIST_PATHS[0])) ?? (await this.committed(ALLOWLIST_PATHS[1]))
      );
    } catch (error) {
      // A project with no allowlist needs no git. Each new server then needs a person.
      if (ALLOWLIST_PATHS.some((path) => existsSync(`${this.project.root}/${path}`))) throw error;
      return undefined;
    }
  }

  /** A source as it stands at HEAD, so that a change to it has no say until a person commits it. */
  private async committed(relative: string): Promise<Source | undefined> {
    const { root, repository } = this.project;
    const placed = this.locate(`${root}/${relative}`);
    const content = repository ? await this.atHead(relative) : undefined;
    return placed && content && readSource({ ...placed, ...content });
  }
}
