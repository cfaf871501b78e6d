import { statSync } from 'node:fs';
import { Locations, type Placed } from '../core/agents/locations.ts';
import { stateKind } from '../core/agents/vscode/index.ts';
import type { AuditInput } from '../core/audit/auditor.ts';
import { resolve } from '../core/base/paths.ts';
import { type Steps, finish } from '../core/base/steps.ts';
import { type Machine, type Source, type SourceFile, readingSource } from '../core/model/source.ts';
import { type Discovery, discover, discoverOnMachine } from './discover.ts';
import { UserError } from './errors.ts';
import { expand } from './expand.ts';
import { repositoryOf } from './repository.ts';
import { readState } from './state-database.ts';
import { type Content, readText } from './text-file.ts';
import { workspaceDatabases } from './window-databases.ts';

/** One audited folder, and the sources that apply in it. An unchanged source is parsed once. */
export class Project {
  readonly locations: Locations;
  repository?: string;
  context: AuditInput['context'];
  discovery: Discovery = { files: [], repositories: [] };
  /** The user's and the administrator's sources, and this folder's editor state. */
  personal: Placed[] = [];
  private consulted = new Map<string, string | undefined>();
  private readonly parsed = new Map<string, Source>();

  constructor(
    readonly root: string,
    readonly machine: Machine,
  ) {
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UserError(`${root} is not a folder.`);
    }
    this.locations = new Locations(machine);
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

  read(files?: readonly Placed[]): Source[] {
    return finish(this.reading(files));
  }

  /** `contentOf` can stand in for the disk, as an editor's unsaved text does. */
  *reading(
    files: readonly Placed[] = [...this.personal, ...this.discovery.files],
    contentOf: (path: string) => Content | undefined = readText,
  ): Steps<Source[]> {
    const sources = yield* this.loading(
      files.filter(({ kind }) => kind !== stateKind),
      ({ isFolder, path }) => (isFolder ? {} : contentOf(path)),
    );
    const included = this.includedAmong(sources, files);
    const servers = editorServerNames(sources);
    const databases = files
      .filter(({ kind }) => kind === stateKind)
      .map((placed) => ({ ...placed, servers }));
    return [
      ...sources,
      ...(yield* this.loading(included, ({ path }) => contentOf(path))),
      ...(yield* this.loading(databases, ({ path }) => readState(path))),
    ];
  }

  /** `version` keeps a file's baseline apart from its present text. */
  *parsing(file: SourceFile, version = ''): Steps<Source> {
    const key = `${version} ${file.path}`;
    const old = this.parsed.get(key);
    if (old && hasSameContent(old, file)) return old;

    const source = yield* readingSource(file);
    this.parsed.set(key, source);
    return source;
  }

  parse(file: SourceFile, version?: string): Source {
    return finish(this.parsing(file, version));
  }

  private *loading(
    files: readonly Placed[],
    contentOf: (placed: Placed) => Partial<Content> | undefined,
  ): Steps<Source[]> {
    const sources: Source[] = [];
    for (const placed of files) {
      const content = contentOf(placed);
      if (content) sources.push(yield* this.parsing({ ...placed, text: '', ...content }));
      yield;
    }
    return sources;
  }

  /** The files that the sources name, each once, but for those that are found anyway. */
  private includedAmong(sources: readonly Source[], found: readonly Placed[]): Placed[] {
    const known = new Set(found.map(({ path }) => path));
    const included: Placed[] = [];
    for (const placed of sources.flatMap((source) => this.includedBy(source))) {
      if (!known.has(placed.path)) included.push(placed);
      known.add(placed.path);
    }
    return included;
  }

  private includedBy({ includes, agent, scope, folder }: Source): Placed[] {
    return includes.flatMap(({ path: written, kind }) => {
      const named = resolve(written, { ...this.context, folder: folder ?? this.root });
      const paths = named.endsWith('.toml') ? [named] : expand(`${named}/*.toml`);
      return paths.map((path) => ({ agent, kind, scope, folder, path, included: true }));
    });
  }
}

const hasSameContent = (a: SourceFile, b: SourceFile): boolean =>
  a.text === b.text &&
  a.trouble?.message === b.trouble?.message &&
  a.servers?.join() === b.servers?.join();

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
