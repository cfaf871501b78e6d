// Tells from a path which source it is.
import { extended, groupBy } from '../base/collections.ts';
import { memoize, once } from '../base/memo.ts';
import { basename, below, isAbsolute, join } from '../base/paths.ts';
import { PrefixIndex } from '../matching/prefix-index.ts';
import type { Agent } from '../model/agent.ts';
import {
  type Location,
  type Machine,
  type SourceFile,
  type SourceKind,
  isGeneral,
} from '../model/source.ts';
import { owners } from './grantwatch/index.ts';
import {
  type Exists,
  type Host,
  type HostedShelf,
  isHost,
  pluginFileInProject,
  pluginFileOnMachine,
  shelvesOf,
} from './plugins/placing.ts';

export type Placed = Omit<SourceFile, 'text'>;

interface Pattern extends Location {
  agent: Agent;
  kind: SourceKind;
}

/** What a regex gives a meaning to, but for `*`. */
const SPECIAL = /[.+^$()[\]{}|\\?]/g;
/** Folders of other people's code, and of samples for tests. Their general files are left out. */
const BORROWED = /(^|\/)(vendor|third_party|site-packages|\.?venv|(__)?fixtures(__)?|testdata)\//;
/** Any folders, or any part of one name. */
const WILDCARD = /\*\*\/|\*/g;

const toRegex = (pattern: string): string =>
  pattern
    .replace(SPECIAL, '\\$&')
    .replace(WILDCARD, (wild) => (wild === '*' ? '[^/]*' : '(?:[^/]+/)*'));

/**
 * Its first group is the subfolder of the project that the source is for. Few patterns are ever
 * tried, so each is compiled at its first use.
 */
const regexOf = memoize((path: string): RegExp => {
  const subfolder = isAbsolute(path) ? '()' : '(.*?/)??';
  return new RegExp(`^${subfolder}${toRegex(path)}$`, 'is');
});

function patternOf(agent: Agent, kind: SourceKind, location: Location): Pattern {
  const { scope, path, weight, optional } = location;
  return { agent, kind, scope, path, weight, optional };
}

/** For an absolute pattern, in which only a name that starts with `*` makes a wildcard. */
export function matchesPath(pattern: string, path: string): boolean {
  const starAt = pattern.indexOf('*');
  if (starAt < 0) return pattern === path;
  if (!path.startsWith(pattern.slice(0, starAt))) return false;
  return pattern.includes('/*') ? regexOf(pattern).test(path) : pattern === path;
}

function extensionOf(name: string): string {
  const dotAt = name.lastIndexOf('.');
  return dotAt < 0 ? '' : name.slice(dotAt).toLowerCase();
}

/**
 * A pattern such as `bin/*` stands for the files with no extension. It counts only at the top of a
 * project, since deeper down such folders mostly hold installed programs, all to be read.
 */
const isForBareNames = ({ path }: Pattern): boolean => path.endsWith('/*');

const firstNameOf = (path: string): string => path.split('/', 1)[0] ?? '';

export class Locations {
  /** The patterns of the user's and the administrator's sources. */
  readonly absolute: Pattern[];
  /** The names of the folders that hold a project's sources, such as `.claude`. */
  readonly folderNames: ReadonlySet<string>;
  /** The patterns of a project's sources, relative to any of its folders. */
  readonly relative: Pattern[];
  /** Where the agents keep the user's plugins. */
  readonly shelves: HostedShelf[];
  private readonly hosts: Host[] = owners.filter(isHost);
  private readonly byExtension: Map<string, Pattern[]>;
  private readonly looseFile: RegExp;
  private readonly absoluteIndex = once(() => {
    const index = new PrefixIndex<Pattern>();
    for (const pattern of this.absolute) index.add(pattern.path.split('*', 1)[0] ?? '', pattern);
    return index;
  });

  /** `exists` looks for the manifest that makes a folder a plugin. */
  constructor(
    readonly machine: Machine,
    readonly exists: Exists = () => false,
  ) {
    this.shelves = shelvesOf(this.hosts, machine);
    const patterns = owners.flatMap((agent) =>
      agent.kinds.flatMap((kind) =>
        kind.locations(machine).map((location) => patternOf(agent, kind, location)),
      ),
    );
    // The first pattern that matches wins, and a general one says the least about a file.
    const all = [...patterns.filter((each) => !isGeneral(each)), ...patterns.filter(isGeneral)];
    this.absolute = all.filter(({ path }) => isAbsolute(path));
    this.relative = all.filter(({ path }) => !isAbsolute(path));
    this.byExtension = groupBy(this.relative, ({ path }) => extensionOf(basename(path)));

    const inFolders = this.relative.filter((each) => each.path.includes('/') && !isGeneral(each));
    this.folderNames = new Set(inFolders.map(({ path }) => firstNameOf(path)));

    const looseNames = this.relative
      .filter((each) => !this.folderNames.has(firstNameOf(each.path)) && !isForBareNames(each))
      .map(({ path }) => toRegex(basename(path)))
      .join('|');
    this.looseFile = new RegExp(`^(${looseNames})$`, 'i');
  }

  /** Whether a file of this name may be a source even outside an agent's folder. */
  isLooseFile(name: string): boolean {
    return !name.includes('.') || this.looseFile.test(name);
  }

  inProject(root: string, path: string, exists = this.exists): Placed | undefined {
    const usual = this.byLocation(root, path);
    const ofPlugin = pluginFileInProject(this.hosts, root, path, exists, usual);
    if (!usual || !ofPlugin) return usual ?? ofPlugin;

    // A plugin's `.mcp.json` is its own, but at the root it is the project's as well, and in force.
    const isPluginsOwn = usual.folder === ofPlugin.plugin?.root && usual.folder !== root;
    return isPluginsOwn || isGeneral(usual) ? ofPlugin : usual;
  }

  private byLocation(root: string, path: string): Placed | undefined {
    const relative = below(root, path) ?? '';
    const name = basename(relative).toLowerCase();
    for (const pattern of this.byExtension.get(extensionOf(name)) ?? []) {
      const mayMatch = pattern.path.includes('*') || pattern.path.toLowerCase().endsWith(name);
      if (!mayMatch || (isGeneral(pattern) && BORROWED.test(relative))) continue;

      const match = regexOf(pattern.path).exec(relative);
      if (!match || (match[1] && isForBareNames(pattern))) continue;
      return extended(placed(pattern, path), { folder: join(root, match[1] ?? '') });
    }
    return undefined;
  }

  onMachine(path: string, exists = this.exists): Placed | undefined {
    // A project's files are mostly in none of the folders that these patterns start in.
    const candidates = this.absoluteIndex().find(path);
    const pattern = candidates.find((each) => matchesPath(each.path, path));
    return pattern ? placed(pattern, path) : pluginFileOnMachine(this.shelves, path, exists);
  }

  /** The user's own files stay theirs, even where the home folder is the one being audited. */
  identify(root: string, path: string): Placed | undefined {
    return this.onMachine(path) ?? this.inProject(root, path);
  }
}

const placed = ({ agent, kind, scope, weight, optional }: Pattern, path: string): Placed => ({
  agent,
  kind,
  scope,
  weight,
  optional,
  path,
});
