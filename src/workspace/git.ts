import { existsSync } from 'node:fs';
import { type SimpleGit, simpleGit } from 'simple-git';
import type { Steps } from '../core/base/steps.ts';
import { decode } from './encoding.ts';
import { UserError, causeOf } from './errors.ts';
import { inSlices } from './slices.ts';
import { type Content, MAX_BYTES, TOO_LARGE } from './text-file.ts';

/** A file in a commit or in the index. */
export interface Entry {
  id: string;
  isLink: boolean;
}

const TIMEOUT_MS = 20_000;
const PASSED_ON = ['PATH', 'Path', 'HOME', 'USERPROFILE', 'SystemRoot', 'XDG_CONFIG_HOME'];

/**
 * Asks git, with no shell, and only through commands that start no filter, pager, hook or fetch that a repository could name.
 * Paths are relative to `folder`.
 */
export class Git {
  /** `indexFile` is the one that git hands to a pre-commit hook. */
  constructor(
    readonly folder: string,
    private readonly indexFile?: string,
  ) {}

  /** The commit that a revision names, if any. */
  async commit(revision: string): Promise<string | undefined> {
    const answer = await this.run(
      (git) => git.raw(['cat-file', '--batch-check']),
      `${revision.replace(/[\r\n]/g, ' ')}^{commit}\n`,
    );
    const id = /^([\da-f]{40,}) commit /.exec(answer)?.[1];
    if (id === undefined && revision === 'HEAD' && !(await this.hasNoCommit())) {
      throw new UserError(
        `The repository in ${this.folder} is damaged: git cannot read the commit that HEAD names.`,
      );
    }
    return id;
  }

  /** Whether HEAD names a branch that is yet to be made. Taking damage for that would hide each guard that was removed. */
  private async hasNoCommit(): Promise<boolean> {
    const ask = (...args: string[]): Promise<string | undefined> =>
      this.run((git) => git.raw(args)).catch(() => undefined);
    return (
      Boolean(await ask('symbolic-ref', 'HEAD')) &&
      (await ask('rev-parse', '--quiet', '--verify', 'HEAD')) === ''
    );
  }

  /** The folder whose files change at a commit or a checkout. */
  async ownFolder(): Promise<string> {
    return (await this.run((git) => git.raw(['rev-parse', '--absolute-git-dir']))).trim();
  }

  async tree(commit: string): Promise<Map<string, Entry>> {
    return inSlices(
      entriesIn(
        await this.run((git) => git.raw(['ls-tree', '-r', '-z', commit])),
        /^(\d+) blob (\w+)\t(.*)$/s,
      ),
    );
  }

  /** The commit at which a submodule stands in a commit of ours. */
  async submoduleAt(commit: string, path: string): Promise<string | undefined> {
    return /^160000 commit (\w+)/.exec(
      await this.run((git) => git.raw(['ls-tree', commit, '--', `./${path}`])),
    )?.[1];
  }

  async fileAt(revision: string, path: string): Promise<Content | undefined> {
    const id = /^(\w+) blob /.exec(
      await this.run((git) => git.raw(['cat-file', '--batch-check']), `${revision}:./${path}\n`),
    )?.[1];
    return id === undefined ? undefined : (await this.contents([id])).get(id);
  }

  async hooksFolder(): Promise<string> {
    return (await this.run((git) => git.raw(['rev-parse', '--git-path', 'hooks']))).trim();
  }

  /** The paths that a sparse checkout leaves off the disk. */
  async leftOut(): Promise<Set<string>> {
    const rows = (await this.run((git) => git.raw(['ls-files', '-t', '-z']))).split('\0');
    return new Set(rows.filter((row) => row.startsWith('S ')).map((row) => row.slice(2)));
  }

  async index(): Promise<Map<string, Entry>> {
    return inSlices(
      entriesIn(
        await this.run((git) => git.raw(['ls-files', '--stage', '-z'])),
        /^(?!160000)(\d+) (\w+) [02]\t(.*)$/s,
      ),
    );
  }

  /** Those of the paths that git ignores and does not track. */
  async ignored(paths: readonly string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    const fields = (
      await this.run(
        (git) => git.raw(['check-ignore', '-z', '--stdin', '--verbose', '--non-matching']),
        paths.map((path) => `./${path}\0`).join(''),
      )
    ).split('\0');
    return new Set(paths.filter((_, index) => /^[^!]/.test(fields[index * 4 + 2] ?? '')));
  }

  async contents(ids: readonly string[]): Promise<Map<string, Content>> {
    const result = new Map<string, Content>();
    if (ids.length === 0) return result;
    const sizes = await this.run(
      (git) => git.raw(['cat-file', '--batch-check']),
      `${ids.join('\n')}\n`,
    );
    const small = sizes
      .split('\n')
      .map((line) => line.split(' '))
      .flatMap(([id = '', type, size]) => {
        if (type === 'missing') {
          throw new UserError(
            `git cannot read a file (object ${id.slice(0, 12)}): the repository is damaged, or is a partial clone that must fetch it first.`,
          );
        }
        if (Number(size) > MAX_BYTES) result.set(id, TOO_LARGE);
        return Number(size) <= MAX_BYTES ? id : [];
      });
    if (small.length === 0) return result;
    const batch = await this.run(
      (git) => git.binaryCatFile(['--batch']) as Promise<Buffer>,
      `${small.join('\n')}\n`,
    );
    for (let at = 0; at < batch.length;) {
      const start = batch.indexOf('\n', at) + 1;
      const [id = '', , size] = batch.toString('latin1', at, start - 1).split(' ');
      result.set(id, decode(batch.subarray(start, start + Number(size))));
      at = start + Number(size) + 1;
    }
    return result;
  }

  private async run<T>(ask: (git: SimpleGit) => Promise<T>, input?: string): Promise<T> {
    const own = {
      GIT_ALLOW_PROTOCOL: 'none',
      GIT_OPTIONAL_LOCKS: '0',
      ...(this.indexFile ? { GIT_INDEX_FILE: this.indexFile } : {}),
    };
    const env = {
      ...Object.fromEntries(
        PASSED_ON.flatMap((name) =>
          process.env[name] === undefined ? [] : [[name, process.env[name]]],
        ),
      ),
      ...own,
      LC_ALL: 'C',
    };
    try {
      return await ask(
        simpleGit({
          baseDir: this.folder,
          timeout: { block: TIMEOUT_MS },
          input: input === undefined ? undefined : (): string => input,
          config: ['core.fsmonitor=false'],
          allowConfig: ['core.fsmonitor'],
          allowEnvironment: Object.keys(own),
        }).env(env),
      );
    } catch (error) {
      // The message starts with whatever git had printed before it failed.
      const cause =
        String(error)
          .match(/\b(fatal|error): .*/g)
          ?.at(-1) ?? causeOf(error);
      throw new UserError(
        /ENOENT/.test(cause) && existsSync(this.folder)
          ? 'git is not installed, or not on PATH.'
          : `git failed in ${this.folder}: ${cause}`,
      );
    }
  }
}

function* entriesIn(listing: string, format: RegExp): Steps<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const [row] of listing.matchAll(/[^\0]+/g)) {
    const [, mode, id, path] = format.exec(row) ?? [];
    if (id !== undefined && path !== undefined) {
      entries.set(path, { id, isLink: mode === '120000' });
    }
    yield;
  }
  return entries;
}
