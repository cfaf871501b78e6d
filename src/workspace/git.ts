import { existsSync } from 'node:fs';
import { type SimpleGit, simpleGit } from 'simple-git';
import { dirname } from '../core/base/paths.ts';
import type { Steps } from '../core/base/steps.ts';
import { decode } from './encoding.ts';
import { UserError, causeOf } from './errors.ts';
import { repositoryOf } from './repository.ts';
import { inSlices } from './slices.ts';
import { onWindowsPath } from './windows-path.ts';
import { type Content, MAX_BYTES, TOO_LARGE } from './text-file.ts';

/** A file in a commit or in the index. */
export interface Entry {
  id: string;
  isLink: boolean;
}

const NO_GIT = 'git is not installed, or not on PATH.';
const TIMEOUT_MS = 20_000;
const PASSED_ON = ['PATH', 'Path', 'HOME', 'USERPROFILE', 'SystemRoot', 'XDG_CONFIG_HOME'];
/** The variables that hold the user's git settings, or say where they are. */
const CONFIG_VARIABLE = /^GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|PARAMETERS|COUNT|(KEY|VALUE)_\d+)$/;

/** A file in `ls-tree`: mode, id and path. */
const TREE_ROW = /^(\d+) blob (\w+)\t(.*)$/s;
/** The same in `ls-files --stage`, but no submodule, and of a conflict only our side. */
const INDEX_ROW = /^(?!160000)(\d+) (\w+) [02]\t(.*)$/s;
const SUBMODULE_ROW = /^160000 commit (\w+)/;
const LINK_MODE = '120000';

/**
 * Asks git, with no shell, and only through commands that start no filter, pager, hook or fetch
 * that a repository could name. Paths are relative to `folder`.
 */
export class Git {
  /** `indexFile` is the one that git hands to a pre-commit hook. */
  constructor(
    readonly folder: string,
    private readonly indexFile?: string,
  ) {}

  /** The commit that a revision names, if any. */
  async commit(revision: string): Promise<string | undefined> {
    const oneLine = revision.replace(/[\r\n]/g, ' ');
    const answer = await this.lookUp([`${oneLine}^{commit}`]);
    const id = /^([\da-f]{40,}) commit /.exec(answer)?.[1];
    if (id === undefined && revision === 'HEAD' && !(await this.hasNoCommit())) {
      throw new UserError(
        `The repository in ${this.folder} is damaged: git cannot read the commit that HEAD names.`,
      );
    }
    return id;
  }

  /**
   * Whether HEAD names a branch that is yet to be made. Taking damage for that would hide each
   * guard that was removed.
   */
  private async hasNoCommit(): Promise<boolean> {
    try {
      if (!(await this.ask(['symbolic-ref', 'HEAD']))) return false;
      return (await this.ask(['rev-parse', '--quiet', '--verify', 'HEAD'])) === '';
    } catch {
      return false;
    }
  }

  /** The folder whose files change at a commit or a checkout. */
  async ownFolder(): Promise<string> {
    return (await this.ask(['rev-parse', '--absolute-git-dir'])).trim();
  }

  async hooksFolder(): Promise<string> {
    return (await this.ask(['rev-parse', '--git-path', 'hooks'])).trim();
  }

  async tree(commit: string): Promise<Map<string, Entry>> {
    const listing = await this.ask(['ls-tree', '-r', '-z', commit]);
    return inSlices(entriesIn(listing, TREE_ROW));
  }

  async index(): Promise<Map<string, Entry>> {
    const listing = await this.ask(['ls-files', '--stage', '-z']);
    return inSlices(entriesIn(listing, INDEX_ROW));
  }

  /** The commit at which a submodule stands in a commit of ours. */
  async submoduleAt(commit: string, path: string): Promise<string | undefined> {
    const row = await this.ask(['ls-tree', commit, '--', `./${path}`]);
    return SUBMODULE_ROW.exec(row)?.[1];
  }

  async fileAt(revision: string, path: string): Promise<Content | undefined> {
    return (await this.filesAt(revision, [path]))[0];
  }

  /** In the order of the paths. */
  async filesAt(revision: string, paths: readonly string[]): Promise<(Content | undefined)[]> {
    const rows = (await this.lookUp(paths.map((path) => `${revision}:./${path}`))).split('\n');
    const ids = paths.map((_, index) => /^(\w+) blob /.exec(rows[index] ?? '')?.[1]);
    const contents = await this.contents(ids.filter((id) => id !== undefined));
    return ids.map((id) => (id === undefined ? undefined : contents.get(id)));
  }

  /** The paths that a sparse checkout leaves off the disk. */
  async leftOut(): Promise<Set<string>> {
    const rows = (await this.ask(['ls-files', '-t', '-z'])).split('\0');
    return new Set(rows.filter((row) => row.startsWith('S ')).map((row) => row.slice(2)));
  }

  /** Those of the paths that git ignores and does not track. */
  async ignored(paths: readonly string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    const input = paths.map((path) => `./${path}\0`).join('');
    const command = ['check-ignore', '-z', '--stdin', '--verbose', '--non-matching'];
    const fields = (await this.ask(command, input)).split('\0');

    // Each path gets four fields. The third is the pattern that matches it, if any.
    const isIgnored = (pattern = ''): boolean => pattern !== '' && !pattern.startsWith('!');
    return new Set(paths.filter((_, index) => isIgnored(fields[index * 4 + 2])));
  }

  async contents(ids: readonly string[]): Promise<Map<string, Content>> {
    const result = new Map<string, Content>();
    if (ids.length === 0) return result;

    const small: string[] = [];
    for (const { id, size } of await this.sizesOf(ids)) {
      if (size > MAX_BYTES) result.set(id, TOO_LARGE);
      else small.push(id);
    }
    if (small.length === 0) return result;

    const readBatch = (git: SimpleGit) => git.binaryCatFile(['--batch']) as Promise<Buffer>;
    for (const { id, bytes } of blobsIn(await this.run(readBatch, asLines(small)))) {
      result.set(id, decode(bytes));
    }
    return result;
  }

  private async sizesOf(ids: readonly string[]): Promise<{ id: string; size: number }[]> {
    const rows = (await this.lookUp(ids)).trimEnd().split('\n');
    return rows.map((row) => {
      const [id = '', type, size] = row.split(' ');
      if (type === 'missing') {
        throw new UserError(
          `git cannot read a file (object ${id.slice(0, 12)}): the repository is damaged, or is a partial clone that must fetch it first.`,
        );
      }
      return { id, size: Number(size) };
    });
  }

  /** A line with the id, type and size of each object. */
  private lookUp(names: readonly string[]): Promise<string> {
    return this.ask(['cat-file', '--batch-check'], asLines(names));
  }

  protected ask(command: string[], input?: string): Promise<string> {
    return this.run((git) => git.raw(command), input);
  }

  private async run<T>(work: (git: SimpleGit) => Promise<T>, input?: string): Promise<T> {
    try {
      return await work(this.client(input));
    } catch (error) {
      if (error instanceof UserError) throw error;
      // The message starts with whatever git had printed before it failed.
      const complaints = String(error).match(/\b(fatal|error): .*/g);
      const cause = complaints?.at(-1) ?? causeOf(error);
      if (cause.includes('ENOENT') && existsSync(this.folder)) {
        throw new UserError(NO_GIT);
      }
      throw new UserError(`git failed in ${this.folder}: ${cause}`);
    }
  }

  private client(input: string | undefined): SimpleGit {
    const own: Record<string, string> = { GIT_ALLOW_PROTOCOL: 'none', GIT_OPTIONAL_LOCKS: '0' };
    if (this.indexFile) own.GIT_INDEX_FILE = this.indexFile;

    // Git would pass over a damaged repository, and answer for one further up.
    const repository = repositoryOf(this.folder);
    if (repository) own.GIT_CEILING_DIRECTORIES = dirname(repository);

    const users = configVariables();
    const git = simpleGit({
      binary: gitProgram(),
      baseDir: this.folder,
      timeout: { block: TIMEOUT_MS },
      input: input === undefined ? undefined : (): string => input,
      // This outranks the user's settings. No other of them starts a program in our commands.
      config: ['core.fsmonitor=false'],
      allowConfig: ['core.fsmonitor', ...keysSetBy(users)],
      allowEnvironment: Object.keys({ ...users, ...own }),
      // A path with a space, as in Program Files, counts as unsafe there.
      unsafe: { allowUnsafeConfigEnvCount: true, allowUnsafeCustomBinary: true },
    });
    return git.env({ ...inheritedEnvironment(), ...users, ...own, LC_ALL: 'C' });
  }
}

function gitProgram(): string {
  const program = process.platform === 'win32' ? onWindowsPath('git.exe', process.env) : 'git';
  if (program === undefined) throw new UserError(NO_GIT);
  return program;
}

type Variables = Record<string, string | undefined>;

const configVariables = (): Variables =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => CONFIG_VARIABLE.test(name)));

const keysSetBy = (variables: Variables): string[] =>
  Object.keys(variables)
    .filter((name) => name.startsWith('GIT_CONFIG_KEY_'))
    .flatMap((name) => variables[name] ?? []);

const asLines = (lines: readonly string[]): string => `${lines.join('\n')}\n`;

function inheritedEnvironment(): Variables {
  const names = PASSED_ON.filter((name) => process.env[name] !== undefined);
  return Object.fromEntries(names.map((name) => [name, process.env[name]]));
}

/** `cat-file --batch` prints a line with the id, type and size, then the bytes and a line end. */
function* blobsIn(batch: Buffer): Generator<{ id: string; bytes: Buffer }> {
  let at = 0;
  while (at < batch.length) {
    const start = batch.indexOf('\n', at) + 1;
    const [id = '', , size] = batch.toString('latin1', at, start - 1).split(' ');
    const end = start + Number(size);
    yield { id, bytes: batch.subarray(start, end) };
    at = end + 1;
  }
}

function* entriesIn(listing: string, format: RegExp): Steps<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const [row] of listing.matchAll(/[^\0]+/g)) {
    const [, mode, id, path] = format.exec(row) ?? [];
    if (id !== undefined && path !== undefined) {
      entries.set(path, { id, isLink: mode === LINK_MODE });
    }
    yield;
  }
  return entries;
}
