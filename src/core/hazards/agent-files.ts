// What it means to read an agent's login or to change its permissions. The profiles say where
// those are.
import { ownFiles } from '../agents/grantwatch/profile.ts';
import { profiles } from '../agents/profiles.ts';
import { unique } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import {
  type Platform,
  basename,
  below,
  contains,
  dirname,
  fromHome,
  isAbsolute,
} from '../base/paths.ts';
import type { Concern } from '../base/risk.ts';
import { type Pieces, matchesPieces, piecesOf } from '../matching/wildcard.ts';
import { type Site, machineOf } from '../model/action.ts';
import type { Profile } from '../model/profile.ts';
import type { Location, Machine } from '../model/source.ts';

const CHANGES_PERMISSIONS = "Changes an agent's own permissions";
/** An agent's own file that applies in every project, and in which any key can steer it. */
const ALWAYS_IN_FORCE: Concern = { risk: 'high', reason: CHANGES_PERMISSIONS };
const OTHER_SOURCE: Concern = { risk: 'high', reason: CHANGES_PERMISSIONS, judgedByChange: true };
export const BESIDE_SOURCES: Concern = { risk: 'medium', reason: CHANGES_PERMISSIONS };
const READS_LOGIN: Concern = { risk: 'high', reason: 'Reads stored credentials' };

/** A note, a log or a spare copy, which no agent loads or runs. */
const INERT_FILE = /\.(txt|log|jsonl|csv|tmp|bak|orig|sample|example|patch|diff)$/;

/** How many characters of a pattern's end are looked at first. */
const ENDING = 3;
const PLATFORMS: Platform[] = ['linux', 'darwin', 'win32'];

const ALL_TABLES = [...profiles.map(({ files }) => files), ownFiles];
/** An editor or a client has no folder for its agent alone, and its settings hold much else. */
const AGENTS_OWN_TABLES = profiles.filter(({ home }) => home).map(({ files }) => files);

/** The paths of one sort of file. */
class PathSet {
  /** To try against a grant: relative to the project, to `~`, or absolute. */
  readonly examples: string[];
  private readonly patterns: Pieces[];
  /** What the patterns end in, by which most paths are told apart at once. */
  private readonly endings: string[];

  constructor(paths: readonly string[], home: string) {
    const shortened = unique(paths).map((path) => fromHome(path, home).replace('**/', ''));
    this.examples = shortened.map((path) => path.replaceAll('*', 'extra'));
    this.patterns = shortened.map(patternOf);
    this.endings = unique(this.patterns.map((pieces) => pieces.at(-1)?.slice(-ENDING) ?? ''));
  }

  has(path: string): boolean {
    const lower = path.toLowerCase();
    if (!this.endings.some((ending) => lower.endsWith(ending))) return false;
    return this.patterns.some((pattern) => matchesPieces(pattern, lower));
  }
}

/** A project's file counts in any folder, and a user's below any home folder. */
function patternOf(path: string): Pieces {
  const pattern = isAbsolute(path) ? path : `*/${path.replace(/^~\//, '')}`;
  return piecesOf(pattern.toLowerCase());
}

/** Each is made at its first use, since most calls need none or only the first. */
type AgentFiles = Record<'inProjects' | 'alwaysInForce' | 'onMachine' | 'logins', () => PathSet>;

function agentFilesOn(machine: Machine): AgentFiles {
  const { home } = machine;
  // A rule may have been written on another system, with the usual folders.
  const alike = [machine, ...PLATFORMS.map((platform) => ({ platform, home, env: {} }))];
  const outside = (tables: readonly Profile['files'][]): Location[] =>
    alike.flatMap((each) => locationsOn(each, tables)).filter(({ path }) => isAbsolute(path));

  const inProjects = (): string[] =>
    locationsOn(machine, ALL_TABLES).flatMap(({ path }) => (isAbsolute(path) ? [] : path));
  const alwaysInForce = (): string[] =>
    outside(AGENTS_OWN_TABLES).flatMap(({ path, optional }) =>
      optional ? [] : withItsFolder(path),
    );
  const onMachine = (): string[] => outside(ALL_TABLES).map(({ path }) => path);
  // A backup of a login is as good as the login.
  const logins = (): string[] => alike.flatMap(loginsOn).flatMap((path) => [path, `${path}*`]);

  return {
    inProjects: once(() => new PathSet(inProjects(), home)),
    alwaysInForce: once(() => new PathSet(alwaysInForce(), home)),
    onMachine: once(() => new PathSet(onMachine(), home)),
    logins: once(() => new PathSet(logins(), home)),
  };
}

function locationsOn(machine: Machine, tables: readonly Profile['files'][]): Location[] {
  return tables.flatMap((files) => Object.values(files)).flatMap((where) => where(machine));
}

const loginsOn = (machine: Machine): string[] => profiles.flatMap(({ logins }) => logins(machine));

/** Where every file of a type is loaded, the folder counts too, with all that is in it. */
function withItsFolder(path: string): string[] {
  return basename(path).startsWith('*') ? [path, dirname(path), `${dirname(path)}/*`] : [path];
}

let latest: { site: Site; files: AgentFiles } | undefined;

/** A process nearly always judges for one machine, so only the latest is kept. */
function agentFilesFor(site: Site): AgentFiles {
  if (!latest || !isSameMachine(latest.site, site)) {
    latest = { site, files: agentFilesOn(machineOf(site)) };
  }
  return latest.files;
}

const isSameMachine = (a: Site, b: Site): boolean =>
  a.home === b.home &&
  a.platform === b.platform &&
  a.env === b.env &&
  a.editorFolder === b.editorFolder;

/** The home folder is no project, even where an agent is started in it. */
export const isInProject = (path: string, { folder, home }: Site): boolean =>
  contains(folder, path) && !contains(folder, home);

/** Set for the absolute path of any agent's source. */
export function sourceConcern(path: string, site: Site): Concern | undefined {
  if (path.startsWith('/dev/')) return undefined;
  const { inProjects, alwaysInForce, onMachine } = agentFilesFor(site);
  if (!isInProject(path, site)) {
    if (alwaysInForce().has(path)) return ALWAYS_IN_FORCE;
    if (onMachine().has(path)) return OTHER_SOURCE;
  }
  // Every source of a project has a dot in its path.
  return path.includes('.') && inProjects().has(path) ? OTHER_SOURCE : undefined;
}

export function agentFileConcern(
  use: 'read' | 'write',
  path: string,
  site: Site,
): Concern | undefined {
  if (use === 'write') {
    return sourceConcern(path, site) ?? (isGuarded(path) ? BESIDE_SOURCES : undefined);
  }
  const isLogin = !isInProject(path, site) && agentFilesFor(site).logins().has(path);
  return isLogin ? READS_LOGIN : undefined;
}

const guardedFolders = once(() =>
  profiles.flatMap((profile) => profile.guardedFolders).map((folder) => `/${folder}/`),
);

const isGuarded = (path: string): boolean =>
  guardedFolders().some((folder) => path.includes(folder)) && !INERT_FILE.test(path);

/** The files to try against a grant for the paths that start with the absolute `prefix`. */
export function agentFileExamples(kind: 'read' | 'edit', prefix: string, site: Site): string[] {
  const { inProjects, alwaysInForce, onMachine, logins } = agentFilesFor(site);
  if (!isInProject(prefix, site)) {
    if (kind === 'read') return logins().examples;
    return [...alwaysInForce().examples, ...onMachine().examples];
  }
  // A grant for the whole project is an ordinary one, although it covers the project's sources.
  const start = below(site.folder, prefix);
  if (kind === 'read' || !start) return [];
  // A source's path is a bare name, or starts with a dot-folder.
  if (start.includes('/') && !start.startsWith('.')) return [];
  return inProjects().examples.filter((example) => example.startsWith(start));
}
