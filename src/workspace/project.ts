import { statSync } from 'node:fs';
import { type Named, namedBy, namedOr } from '../core/agents/includes.ts';
import { Locations, type Placed } from '../core/agents/locations.ts';
import type { AuditInput } from '../core/audit/auditor.ts';
import { extended } from '../core/base/collections.ts';
import { type Steps, finish, inStepsOrNot } from '../core/base/steps.ts';
import {
  type Machine,
  type Source,
  type SourceFile,
  concernsAgents,
  isDatabase,
  isGeneral,
  readingSource,
} from '../core/model/source.ts';
import { readExcerpt } from './database-excerpt.ts';
import { type Discovery, type Found, discover, discoverOnMachine } from './discover.ts';
import { UserError } from './errors.ts';
import { isGone } from './expand.ts';
import { filesNamed } from './named-files.ts';
import { repositoryOf } from './repository.ts';
import { readState } from './state-database.ts';
import { type Content, readText } from './text-file.ts';
import { workspaceDatabases } from './window-databases.ts';

/** Undefined if there is no such file. A large one is read in steps. */
type Loaded<T> = T | undefined | Steps<T | undefined>;

interface Further {
  named: Named[];
  files: Found[];
  sources: Source[];
}

/** One audited folder, and the sources that apply in it. An unchanged source is parsed once. */
export class Project {
  readonly locations: Locations;
  repository?: string;
  context: AuditInput['context'];
  discovery: Discovery = { files: [], repositories: [] };
  /** The user's and the administrator's sources, and this folder's editor state. */
  personal: Placed[] = [];
  /** What the sources named when they were last all read, and the files of those that are there. */
  named: Named[] = [];
  included: Found[] = [];
  private consulted = new Map<string, string | undefined>();
  private readonly parsed = new Map<string, Source>();

  constructor(
    readonly root: string,
    readonly machine: Machine,
  ) {
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UserError(`${root} is not a folder.`);
    }
    this.locations = new Locations(machine, (path) => !isGone(path));
    this.context = this.freshContext();
  }

  /**
   * Looks at `package.json`, ignore files and the repository again. If they are as they were, the
   * context stays, and with it the outcomes that rest on it.
   */
  refreshContext(): void {
    const isSame =
      this.repository === repositoryOf(this.root) &&
      [...this.consulted].every(([path, text]) => readText(path)?.text === text);
    if (!isSame) this.context = this.freshContext();
  }

  private freshContext(): AuditInput['context'] {
    const consulted = new Map<string, string | undefined>();
    const file = (path: string): string | undefined => {
      if (!consulted.has(path)) consulted.set(path, readText(path)?.text);
      return consulted.get(path);
    };
    this.consulted = consulted;
    this.repository = repositoryOf(this.root);

    return { ...this.machine, folder: this.root, repository: this.repository ?? this.root, file };
  }

  *search(): Steps<void> {
    this.discovery = yield* discover(this.root, this.locations);
  }

  searchMachine(): void {
    this.personal = [
      ...discoverOnMachine(this.locations),
      ...workspaceDatabases(this.root, this.machine),
    ];
  }

  /** Whether an agent's decision has depended on this file, such as `package.json`. */
  hasConsulted(path: string): boolean {
    return this.consulted.has(path);
  }

  /** Which source a path is, whether or not the file is there. */
  identify(path: string): Placed | undefined {
    return namedOr(this.locations.identify(this.root, path), this.named, path);
  }

  read(files?: readonly Placed[]): Source[] {
    return finish(this.reading(files));
  }

  /** `contentOf` can stand in for the disk, as an editor's unsaved text does. */
  *reading(
    chosen?: readonly Placed[],
    contentOf: (path: string) => Loaded<Content> = readText,
  ): Steps<Source[]> {
    const files = chosen ?? [...this.personal, ...this.discovery.files];
    const sources = yield* this.loading(
      files.filter((placed) => !isDatabase(placed)),
      ({ isFolder, path }) => (isFolder ? {} : contentOf(path)),
    );
    const further = yield* this.following(sources, contentOf);
    if (!chosen) {
      this.named = further.named;
      this.included = further.files;
    }

    const servers = editorServerNames(sources);
    const databases = files.filter(isDatabase).map((placed) => ({ ...placed, servers }));
    // To be named says more about a file than a general kind does.
    const named = new Set(further.sources.map(({ path }) => path));
    return [
      ...sources.filter(({ path }) => !named.has(path)),
      ...further.sources,
      ...(yield* this.loading(databases, readDatabase)),
    ];
  }

  /** `version` keeps a file's baseline apart from its present text. */
  *parsing(file: SourceFile, version = ''): Steps<Source> {
    const key = keyOf(file, version);
    const old = this.parsed.get(key);
    if (old && hasSameContent(old, file)) return old;

    const source = yield* readingSource(file);
    this.parsed.set(key, source);
    return source;
  }

  parse(file: SourceFile, version?: string): Source {
    return finish(this.parsing(file, version));
  }

  /** A commit's version of a file. Mostly it is the one on disk, and parsed already. */
  parsingStored(file: SourceFile): Steps<Source> {
    const current = this.parsed.get(keyOf(file, ''));
    return this.parsing(file, !current || hasSameContent(current, file) ? '' : 'baseline');
  }

  *namedIn(file: SourceFile): Steps<Named[]> {
    return namedBy([yield* this.parsingStored(file)], this.context);
  }

  private *loading(
    files: readonly Placed[],
    contentOf: (placed: Placed) => Loaded<Partial<Content>>,
  ): Steps<Source[]> {
    const sources: Source[] = [];
    for (const placed of files) {
      const content = yield* inStepsOrNot(contentOf(placed));
      if (content) sources.push(yield* this.parsing(extended(placed, { text: '', ...content })));
      yield;
    }
    return sources.filter(concernsAgents);
  }

  /** The files that the sources name, and those that these name in turn, but for the `first`. */
  private *following(
    first: readonly Source[],
    contentOf: (path: string) => Loaded<Content>,
  ): Steps<Further> {
    const further: Further = { named: [], files: [], sources: [] };
    const known = new Set(first.filter((source) => !isGeneral(source)).map(({ path }) => path));
    let named = namedBy(first, this.context);
    while (named.length > 0) {
      const files = filesNamed(named, this.root, known);
      const sources = yield* this.loading(files, ({ path }) => contentOf(path));
      further.named.push(...named);
      further.files.push(...files);
      further.sources.push(...sources);
      named = namedBy(sources, this.context);
    }
    return further;
  }
}

/** What can change for a file that another names. */
const PLACEMENT = ['agent', 'kind', 'scope', 'folder', 'optional', 'target', 'namedBy'] as const;

/** A script can be read both as a general file and as one that a source names. */
const keyOf = ({ path, namedBy: namer = '' }: SourceFile, version: string): string =>
  `${version} ${namer} ${path}`;

const readDatabase = ({ path, kind }: Placed): Content | undefined =>
  kind.excerpt ? readExcerpt(path, kind.excerpt) : readState(path);

const hasSameContent = (a: SourceFile, b: SourceFile): boolean =>
  a.text === b.text &&
  a.trouble?.message === b.trouble?.message &&
  a.servers?.join() === b.servers?.join() &&
  a.plugin?.name === b.plugin?.name &&
  PLACEMENT.every((field) => a[field] === b[field]);

/** The MCP servers that the tool ids in the editor's databases may refer to. */
const editorServerNames = (sources: readonly Source[]): string[] =>
  sources
    .filter(({ agent }) => agent.id === 'vscode')
    .flatMap(({ grants }) => grants)
    .flatMap((grant) => (grant.role === 'server' ? grant.server.name : []));

/** A project with all its sources found. */
export function openProject(root: string, machine: Machine, withPersonal = true): Project {
  const project = new Project(root, machine);
  finish(project.search());
  if (withPersonal) project.searchMachine();
  return project;
}
