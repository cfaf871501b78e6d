import { extended } from '../base/collections.ts';
import type { Platform } from '../base/paths.ts';
import type { Risk } from '../base/risk.ts';
import { type Steps, finish, inStepsOrNot } from '../base/steps.ts';
import type { Format } from '../formats/index.ts';
import { parseJson } from '../formats/json.ts';
import type { Attempt } from '../formats/limits.ts';
import { type Fault, type Node, type Plain, START, type Span } from '../formats/tree.ts';
import type { Agent } from './agent.ts';
import type { Grant } from './grant.ts';
import type { Launch } from './launch.ts';
import type { Plugin } from './plugin.ts';
import { Reading } from './reading.ts';

export type Scope = 'managed' | 'user' | 'project' | 'local';

/** What decides where the user's and the administrator's sources live. */
export interface Machine {
  platform: Platform;
  home: string;
  env: Readonly<Record<string, string | undefined>>;
  /** The `User` folder of the editor that we run in. */
  editorFolder?: string;
  /** That editor's name, which its folder does not tell under `--user-data-dir`. */
  editorName?: string;
}

export interface Location {
  scope: Scope;
  /**
   * Absolute, or relative to any folder of a project: a bare name, or a path that starts with a
   * dot-folder, since the search looks into no others. `*` and `**` are wildcards.
   */
  path: string;
  /**
   * Where it stands among the agent's sources, if not where its scope puts it. The heavier wins.
   */
  weight?: number;
  /** It applies only when chosen, as a profile or a skill does. */
  optional?: boolean;
}

export const WEIGHTS: Record<Scope, number> = { user: 10, project: 20, local: 30, managed: 40 };

/** What the agent does about a file that it cannot parse. */
export type Outcome = 'dropped' | 'stops' | 'tolerated';

/** All that is read of a database: one row, and of its JSON only what `keep` returns. */
export interface Excerpt {
  row: string;
  keep(value: unknown): Plain;
}

export interface SourceKind<R = unknown> {
  format: Format;
  onFault: Outcome;
  locations(machine: Machine): Location[];
  /** Set for a database that is never copied or written. */
  excerpt?: Excerpt;
  /** Other agents that keep settings of their own in it, and obey only those. */
  guests?: readonly Agent[];
  /** Other agents that load it too. */
  sharedWith?: readonly string[];
  /**
   * Makes it a general kind, such as `package.json` or `.env`, whose files mostly have nothing to
   * do with agents. One is parsed only if its text passes this cheap test, and is a source only if
   * `read` then finds something in it. Its locations stay out of `Profile.files`, since editing
   * such a file is ordinary work.
   */
  mentionsAgents?(text: string): boolean;
  /** Its files are full of credentials, so their text is never passed on, even masked. */
  isConfidential?: boolean;
  /** It is a script that a hook or the like runs. */
  isScript?: boolean;
  /** It is an agent's login, which is a finding wherever git does not ignore it. */
  isLogin?: boolean;
  read(root: Node, reading: Reading<R>): void | Steps<void>;
}

export interface SourceFile extends Location {
  agent: Agent;
  kind: SourceKind;
  /** The folder of the project that it belongs to. */
  folder?: string;
  /** It concerns one project, but lives among the user's own files. */
  personal?: boolean;
  /** Where it really is, if a link leads to it. */
  target?: string;
  /** The path of the source that names it, where no search would find it. */
  namedBy?: string;
  /** It stands for one launch in its file. */
  launch?: Launch;
  /** The plugin of which it is a part. */
  plugin?: Plugin;
  /** It stands for a folder that could not be searched. */
  isFolder?: boolean;
  text: string;
  /** Why the text is missing, or is not what the agent sees. */
  trouble?: Pick<Problem, 'message' | 'outcome' | 'pastLimit'> & { span?: Span };
  /** The text is a stored baseline, which is JSON whatever the format. */
  snapshot?: boolean;
  /** It is a baseline of release 0.2.0, where a masked secret may include a wildcard. */
  hidesWildcards?: boolean;
  /** It is a baseline of a release that read less than this one. */
  readLess?: boolean;
  /** For a stored baseline: a hash of each thing in the file that was not audited. */
  blindMarks?: readonly string[];
  /** The MCP servers that the tool ids in it may refer to. */
  servers?: readonly string[];
}

export interface Problem extends Fault {
  /** Absent where it is we who cannot read the file. */
  outcome?: Outcome;
  /** It is a slip in Grantwatch's own settings. */
  usage?: boolean;
  /** It keeps us from telling what an MCP server runs. */
  hidesServer?: boolean;
}

/** Something that does nothing, or less than it seems to. */
export interface Slip {
  span: Span;
  title: string;
  detail: string;
  risk: Risk;
  safer?: string;
  folder?: string;
  /** The keys that lead to it, where it is a key that the agent ignores. */
  keys?: readonly string[];
}

/** Where a literal credential stands. */
export interface Secret {
  span: Span;
  place: string;
  folder?: string;
  /** The MCP server whose own entry holds it. */
  server?: string;
  /** Evidently no credential, such as `test`. It is hidden all the same. */
  isStandIn: boolean;
}

/** A file or key that may grant or run something, and that we do not model. */
export interface BlindSpot {
  node: Node;
  span: Span;
  title: string;
  detail: string;
  folder?: string;
}

/** A further file or folder that a source tells the agent to load or run. */
export interface Include {
  /** As it is written. A name that starts with `*` is a wildcard, and `**` is any folders. */
  path: string;
  kind: SourceKind;
  /** A relative path starts in the project's folder, or else beside the file that names it. */
  from?: 'file';
  /** The files meant where the path is a folder, such as `*.toml`. With that ending, it is none. */
  inFolder?: string;
  /** How the files differ from the one that names them, whose place they otherwise share. */
  placement?: Partial<Omit<SourceFile, 'path' | 'kind' | 'text'>>;
}

export interface Source extends SourceFile {
  root?: Node;
  grants: Grant[];
  problems: Problem[];
  slips: Slip[];
  secrets: Secret[];
  blindSpots: BlindSpot[];
  /** The entries by which it calls the gate. They are no grants. */
  ownHooks: Node[];
  includes: Include[];
  /** One for each agent that it starts. They share its path and text, and hold the grants. */
  launches: Source[];
}

export const readSource = (file: SourceFile): Source => finish(readingSource(file));

export function* readingSource(file: SourceFile): Steps<Source> {
  if (!mayConcernAgents(file)) return blankSource(file);

  const parsed: Attempt = file.snapshot
    ? parseJson(file.text, { comments: false, trailingCommas: false })
    : yield* file.kind.format.parsing(file.text);
  yield;
  const source = blankSource(file, parsed.root);
  if (isGeneral(file) && !parsed.root && !parsed.fault) return source;
  if (file.trouble) source.problems.push({ span: START, ...file.trouble });
  if (parsed.fault) {
    source.problems.push({
      ...parsed.fault,
      outcome: parsed.unsupported ? undefined : file.kind.onFault,
    });
  }
  if (parsed.root) yield* inStepsOrNot(file.kind.read(parsed.root, new Reading(source)));
  // A snapshot holds only parts of its file, so what a reader misses in it is no fault of the file.
  if (file.snapshot) source.problems.length = file.trouble ? 1 : 0;
  return source;
}

export function blankSource(file: SourceFile, root?: Node): Source {
  return extended(file, {
    root,
    grants: [],
    problems: [],
    slips: [],
    secrets: [],
    blindSpots: [],
    ownHooks: [],
    includes: [],
    launches: [],
  });
}

export const isGeneral = ({ kind }: Pick<SourceFile, 'kind'>): boolean =>
  kind.mentionsAgents !== undefined;

/** The cheap half of `concernsAgents`, for a file that is not parsed yet. */
export const mayConcernAgents = ({ kind, text, snapshot }: SourceFile): boolean =>
  snapshot === true || (kind.mentionsAgents?.(text) ?? true);

/** False for a file of a general kind in which nothing was found. It is no source. */
export function concernsAgents(source: Source): boolean {
  if (!isGeneral(source) || source.launches.length > 0) return true;
  const { grants, problems, slips, secrets, blindSpots, includes } = source;
  return [grants, problems, slips, secrets, blindSpots, includes].some(({ length }) => length > 0);
}

/** With those of its launches. */
export const allGrantsOf = (source: Source): Grant[] =>
  [source, ...source.launches].flatMap(({ grants }) => grants);

/** The grants of a source that this agent obeys, if it loads the source. */
export function grantsFor(agent: Agent, { kind, grants }: Source): readonly Grant[] {
  if (!kind.guests) return grants;
  const wanted = kind.guests.includes(agent) ? agent : undefined;
  return grants.filter(({ guest }) => guest === wanted);
}

/** The other agents that have settings in a source. */
export const guestsIn = ({ kind, grants }: Source): Agent[] =>
  kind.guests?.filter((agent) => grants.some(({ guest }) => guest === agent)) ?? [];

/** The agents that a source is listed under: not its own, where only guests have grants in it. */
export function agentsOf(source: Source): Agent[] {
  const guests = guestsIn(source);
  const isOwnToo = guests.length === 0 || source.grants.some(({ guest }) => !guest);
  return isOwnToo ? [source.agent, ...guests] : guests;
}

const dropsItsFile = ({ outcome }: Problem): boolean => outcome === 'dropped';
export const isDropped = ({ problems }: Source): boolean => problems.some(dropsItsFile);

/** We cannot tell what it holds, and the agent may not ignore it. */
export const isUnknown = (source: Source): boolean =>
  !isDropped(source) &&
  source.problems.some(
    ({ outcome }) => outcome === undefined || (outcome === 'stops' && !source.root),
  );

export const inProject = ({ scope }: Location): boolean => scope === 'project' || scope === 'local';

/** Whether it is the project's, as against the user's or the administrator's. */
export const belongsToProject = (source: Source): boolean => inProject(source) && !source.personal;

export const isDatabase = ({ kind }: Pick<SourceFile, 'kind'>): boolean =>
  kind.format.id === 'database';

/** Its tree only tells of its text, so no edit can go by it. */
export const isCode = ({ kind }: Pick<SourceFile, 'kind'>): boolean => kind.format.id === 'code';

/** A stretch of a source. */
export interface Spot {
  source: Source;
  span: Span;
}
