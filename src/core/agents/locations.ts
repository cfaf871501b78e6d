// Tells from a path which source it is.
import { groupBy } from '../base/collections.ts';
import { basename, below, isAbsolute, join } from '../base/paths.ts';
import type { Agent } from '../model/agent.ts';
import type { Location, Machine, SourceFile, SourceKind } from '../model/source.ts';
import { owners } from './grantwatch/index.ts';

export type Placed = Omit<SourceFile, 'text'>;

interface Pattern extends Location {
  agent: Agent;
  kind: SourceKind;
  regex: RegExp;
}

const toRegex = (pattern: string): string =>
  pattern
    .replace(/[.+^$()[\]{}|\\?]/g, '\\$&')
    .replace(/\*\*\/|\*/g, (wild) => (wild === '*' ? '[^/]*' : '(?:[^/]+/)*'));
const extensionOf = (path: string): string => path.slice(path.lastIndexOf('.')).toLowerCase();

export class Locations {
  /** The patterns of the user's and the administrator's sources. */
  readonly absolute: Pattern[];
  /** The names of the folders that hold a project's sources, such as `.claude`. */
  readonly folderNames: ReadonlySet<string>;
  /** The patterns of a project's sources, relative to any of its folders. */
  readonly relative: Pattern[];
  private readonly byExtension: Map<string, Pattern[]>;
  private readonly looseFile: RegExp;

  constructor(readonly machine: Machine) {
    const all = owners.flatMap((agent) =>
      agent.kinds.flatMap((kind) =>
        kind.locations(machine).map((location): Pattern => {
          let regex: RegExp | undefined;
          const source = (): string =>
            isAbsolute(location.path)
              ? `^()${toRegex(location.path)}$`
              : `^(.*?/)??${toRegex(location.path)}$`;
          return {
            ...location,
            agent,
            kind,
            get regex() {
              return (regex ??= new RegExp(source(), 'is'));
            },
          };
        }),
      ),
    );
    this.absolute = all.filter(({ path }) => isAbsolute(path));
    this.relative = all.filter(({ path }) => !isAbsolute(path));
    this.folderNames = new Set(
      this.relative.flatMap(({ path }) =>
        path.includes('/') ? path.slice(0, path.indexOf('/')) : [],
      ),
    );
    this.byExtension = groupBy(this.relative, ({ path }) => extensionOf(path));
    this.looseFile = new RegExp(
      `^(${this.relative
        .filter(({ path }) => !path.includes('/'))
        .map(({ path }) => toRegex(path))
        .join('|')})$`,
      'i',
    );
  }

  /** Whether a file of this name is a source even outside an agent's folder. */
  isLooseFile(name: string): boolean {
    return this.looseFile.test(name);
  }

  inProject(root: string, path: string): Placed | undefined {
    const relative = below(root, path) ?? '';
    const name = basename(relative).toLowerCase();
    for (const pattern of this.byExtension.get(extensionOf(name)) ?? []) {
      const match =
        pattern.path.includes('*') || pattern.path.toLowerCase().endsWith(name)
          ? pattern.regex.exec(relative)
          : null;
      if (match) return { ...placed(pattern, path), folder: join(root, match[1] ?? '') };
    }
    return undefined;
  }

  onMachine(path: string): Placed | undefined {
    const pattern = this.absolute.find((each) =>
      each.path.includes('*')
        ? path.startsWith(each.path.slice(0, each.path.indexOf('*'))) && each.regex.test(path)
        : each.path === path,
    );
    return pattern && placed(pattern, path);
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
