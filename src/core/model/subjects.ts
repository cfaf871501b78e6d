// Divides the sources of an audit into policies, each of which is audited by itself.
import { append, groupBy, unique } from '../base/collections.ts';
import { contains, dirname, isSamePath } from '../base/paths.ts';
import type { Action } from './action.ts';
import type { Agent, Context } from './agent.ts';
import type { Launch } from './launch.ts';
import { Policy, hasGateHook } from './policy.ts';
import { type Source, guestsIn, inProject } from './source.ts';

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
  /** Where it reports on one launch, which is the last of its sources: the file that holds it. */
  launchFile?: Source;
}

/**
 * A source in a subfolder is judged as if the agent were started there, and a user's source with no
 * project's beside it.
 */
export function subjectsOf(
  sources: readonly Source[],
  deleted: readonly Source[],
  root: string,
): Subject[] {
  const isDeleted = new Set(deleted);
  const files = new Map(sources.flatMap((file) => file.launches.map((each) => [each, file])));
  const byAgent = groupBy([...sources, ...deleted, ...files.keys()], ({ agent }) => agent);
  for (const source of [...sources, ...deleted]) {
    for (const guest of guestsIn(source)) append(byAgent, guest, source);
  }

  return [...byAgent]
    .flatMap(([agent, all]) => subjectsOfAgent(agent, all, root, files))
    .map((subject) => ({
      ...subject,
      sources: subject.sources.filter((source) => !isDeleted.has(source)),
    }));
}

/** Undefined for a source of the user or the administrator. */
const projectFolderOf = (source: Source): string | undefined =>
  inProject(source) ? source.folder : undefined;

function subjectsOfAgent(
  agent: Agent,
  all: readonly Source[],
  root: string,
  launchFiles: ReadonlyMap<Source, Source>,
): Subject[] {
  const alwaysLoaded = all.filter(({ optional }) => !optional);
  const layers = groupBy(alwaysLoaded, projectFolderOf);
  const usersOwn = layers.get(undefined) ?? [];

  function subject(name: string, folder: string | undefined, own: readonly Source[]): Subject {
    const inFolders = foldersFor(agent, folder, root).flatMap((each) => layers.get(each) ?? []);
    return {
      id: `${agent.id} ${name}`,
      agent,
      folder: folder ?? root,
      own: new Set(own.map(({ path }) => path)),
      sources: [...usersOwn, ...inFolders],
    };
  }

  function ofSection(folder: string): Subject {
    return { ...subject(`section ${folder}`, undefined, usersOwn), folder, sectionOnly: true };
  }

  /** A script mostly runs at the top of its project, and the user's files are only on the host. */
  function ofLaunch(source: Source, { name, venue }: Launch): Subject {
    const folder = source.folder !== undefined && layers.has(source.folder) ? source.folder : root;
    const around = subject(`${source.path} ${name}`, inProject(source) ? folder : undefined, [
      source,
    ]);
    const loaded = around.sources.filter((each) => venue === 'host' || inProject(each));
    return { ...around, sources: [...loaded, source], launchFile: launchFiles.get(source) };
  }

  function ofOptional(source: Source): Subject {
    if (source.launch) return ofLaunch(source, source.launch);
    const without = subject(source.path, projectFolderOf(source), [source]);
    return { ...without, sources: [...without.sources, source] };
  }

  return [
    ...[...layers].map(([folder, own]) => subject(folder ?? 'user', folder, own)),
    ...subfoldersWithSections(usersOwn, root).map(ofSection),
    ...all.filter(({ optional }) => optional).map(ofOptional),
  ];
}

const isSubfolder = (folder: string, root: string): boolean =>
  !isSamePath(folder, root) && contains(root, folder);

/** The folders below `root` for which the user's files have a section. */
function subfoldersWithSections(usersOwn: readonly Source[], root: string): string[] {
  const folders = usersOwn.flatMap(({ grants }) => grants.flatMap(({ folder }) => folder ?? []));
  return unique(folders).filter((folder) => isSubfolder(folder, root));
}

/** The folders whose sources an agent loads when it is started in `folder`, outermost first. */
function foldersFor(agent: Agent, folder: string | undefined, root: string): string[] {
  if (folder === undefined) return [];
  if (!agent.inherits || !isSubfolder(folder, root)) return [folder];
  return [...foldersFor(agent, dirname(folder), root), folder];
}

/** What an agent obeys when it is started in `context.folder`. */
export function policyAt(agent: Agent, sources: readonly Source[], context: Context): Policy {
  const applies = (source: Source): boolean =>
    !inProject(source) ||
    source.folder === context.folder ||
    (agent.inherits === true && contains(source.folder ?? '', context.folder));
  const loads = (source: Source): boolean =>
    source.agent === agent ||
    source.kind.sharedWith?.includes(agent.id) === true ||
    guestsIn(source).includes(agent);

  const chosen = sources.filter((source) => !source.optional && loads(source) && applies(source));
  const outermostFirst = chosen.sort((a, b) => (a.folder?.length ?? 0) - (b.folder?.length ?? 0));
  return new Policy(agent, outermostFirst, context);
}

/**
 * Whether the agent has a source of its own. A list of servers is often written for every client
 * there is, so for one that is not measured it shows a use of MCP tools only.
 */
export function isInUse(policy: Policy, kind?: Action['kind']): boolean {
  const { agent, sources, grants } = policy;
  if (!agent.unmeasured) return sources.some((source) => source.agent === agent);
  if (kind === 'mcp') return sources.length > 0;
  return hasGateHook(policy) || grants.some(({ owner }) => owner === undefined);
}

/** The agents that are in use in `context.folder`, for this kind of action. */
export function policiesInUse(
  agents: readonly Agent[],
  sources: readonly Source[],
  context: Context,
  kind?: Action['kind'],
): Policy[] {
  return agents
    .map((agent) => policyAt(agent, sources, context))
    .filter((policy) => isInUse(policy, kind));
}
