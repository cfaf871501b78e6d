// Divides the sources of an audit into policies, each of which is audited by itself.
import { groupBy, unique } from '../base/collections.ts';
import { contains, dirname } from '../base/paths.ts';
import type { Agent, Context } from './agent.ts';
import { Policy } from './policy.ts';
import { type Source, inProject } from './source.ts';

export interface Subject {
  /** The same from one audit to the next. */
  id: string;
  agent: Agent;
  folder: string;
  /** The paths of the sources that it reports on, deleted ones too. */
  own: ReadonlySet<string>;
  /** All the sources that apply. */
  sources: Source[];
  /** It reports only on the sections of the user's files that are for `folder`. */
  sectionOnly?: boolean;
}

/** A source in a subfolder is judged as if the agent were started there, and a user's source with no project's beside it. */
export function subjectsOf(
  sources: readonly Source[],
  deleted: readonly Source[],
  root: string,
): Subject[] {
  const isDeleted = new Set(deleted);
  return [...groupBy([...sources, ...deleted], ({ agent }) => agent)].flatMap(([agent, all]) => {
    const layers = groupBy(
      all.filter(({ optional }) => !optional),
      (source) => (inProject(source) ? source.folder : undefined),
    );
    const subject = (
      name: string,
      folder: string | undefined,
      own: Source[],
      more: Source[] = [],
    ): Subject => {
      const applying = [undefined, ...foldersFor(agent, folder, root)].flatMap(
        (each) => layers.get(each) ?? [],
      );
      return {
        id: `${agent.id} ${name}`,
        agent,
        folder: folder ?? root,
        own: new Set(own.map(({ path }) => path)),
        sources: [...applying, ...more].filter((source) => !isDeleted.has(source)),
      };
    };
    const usersOwn = layers.get(undefined) ?? [];
    const sections = unique(
      usersOwn.flatMap(({ grants }) =>
        grants.flatMap(({ folder }) =>
          folder !== undefined && folder !== root && contains(root, folder) ? folder : [],
        ),
      ),
    );
    return [
      ...[...layers].map(([folder, own]) => subject(folder ?? 'user', folder, own)),
      ...sections.map((folder) => ({
        ...subject(`section ${folder}`, undefined, usersOwn),
        folder,
        sectionOnly: true,
      })),
      ...all
        .filter(({ optional }) => optional)
        .map((source) =>
          subject(source.path, inProject(source) ? source.folder : undefined, [source], [source]),
        ),
    ];
  });
}

function foldersFor(agent: Agent, folder: string | undefined, root: string): string[] {
  if (folder === undefined) return [];
  return agent.inherits && folder !== root && contains(root, folder)
    ? [...foldersFor(agent, dirname(folder), root), folder]
    : [folder];
}

/** What an agent obeys when it is started in `context.folder`. */
export function policyAt(agent: Agent, sources: readonly Source[], context: Context): Policy {
  const applies = (source: Source): boolean =>
    !inProject(source) ||
    source.folder === context.folder ||
    (agent.inherits === true && contains(source.folder ?? '', context.folder));
  const loads = (source: Source): boolean =>
    source.agent === agent || source.kind.sharedWith?.includes(agent.id) === true;
  const chosen = sources.filter((source) => !source.optional && loads(source) && applies(source));
  return new Policy(
    agent,
    chosen.sort((a, b) => (a.folder?.length ?? 0) - (b.folder?.length ?? 0)),
    context,
  );
}

/** The agents that have a source of their own which applies in `context.folder`. */
export function policiesInUse(
  agents: readonly Agent[],
  sources: readonly Source[],
  context: Context,
): Policy[] {
  return agents
    .map((agent) => policyAt(agent, sources, context))
    .filter(({ agent, sources: own }) => own.some((source) => source.agent === agent));
}
