// What a checkout holds that no commit does. `git status`, `git diff` and `git ls-files --modified`
// all run the repository's clean filters, so the files are hashed here.
import { createHash } from 'node:crypto';
import { type Stats, lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { once } from '../core/base/memo.ts';
import { contains } from '../core/base/paths.ts';
import { UserError, codeOf, isMissing } from './errors.ts';
import { Git } from './git.ts';

interface Tracked {
  path: string;
  id: string;
  /** Not a submodule, and not one side of a conflict. */
  isPlain: boolean;
}

/** A row of `ls-files --stage`. Captures the mode, id, stage and path. */
const INDEX_ROW = /^(\d+) (\w+) (\d)\t(.*)$/s;
const SUBMODULE_MODE = '160000';
const SHA1_LENGTH = 40;
const UNTRACKED = ['ls-files', '-z', '--others', '--exclude-standard'];
/** What one question may cost. An agent is waiting for the answer. */
const MAX_FILES = 20_000;
const MAX_BYTES = 200 << 20;

/**
 * `folder` is the top of the checkout, and each path is relative to it: the empty path is all of
 * it. Git's listings are read once.
 */
export class WorkTree extends Git {
  private readonly tracked = once(async () =>
    (await this.listing(['ls-files', '-z', '--stage'])).map(trackedIn),
  );
  private readonly head = once(() => this.tree('HEAD'));
  private readonly untracked = once(() => this.listing(UNTRACKED));
  private readonly ignoredFiles = once(() =>
    this.listing([...UNTRACKED, '--ignored', '--directory']),
  );

  async tracksAnyIn(path: string): Promise<boolean> {
    return (await this.trackedWithin([path])).length > 0;
  }

  /**
   * The files whose content is not the index's. A file that a filter converts counts too, since
   * only that filter could tell.
   */
  async unstagedIn(paths: readonly string[]): Promise<string[]> {
    const files = (await this.trackedWithin(paths)).map((file) => ({
      ...file,
      stats: this.statsOf(file.path),
    }));
    const bytes = files.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0);
    if (files.length > MAX_FILES || bytes > MAX_BYTES) {
      throw new UserError(`There is too much in ${this.folder} to compare.`);
    }

    // A file that is gone has no content to lose.
    return files
      .filter((file) => file.stats !== undefined && !this.isAsStaged(file, file.stats))
      .map(({ path }) => path);
  }

  async stagedIn(paths: readonly string[]): Promise<string[]> {
    const head = await this.head();
    return (await this.trackedWithin(paths))
      .filter(({ path, id }) => head.get(path)?.id !== id)
      .map(({ path }) => path);
  }

  async untrackedIn(paths: readonly string[]): Promise<string[]> {
    return overlapping(await this.untracked(), paths);
  }

  /** A folder that is ignored whole is one entry, which ends in `/`. */
  async ignoredIn(paths: readonly string[]): Promise<string[]> {
    return overlapping(await this.ignoredFiles(), paths);
  }

  /** The files outside the index that those of a commit would replace. */
  async inTheWayOf(commit: string, paths: readonly string[]): Promise<string[]> {
    const tracked = new Set((await this.tracked()).map(({ path }) => path));
    const incoming = overlapping([...(await this.tree(commit)).keys()], paths);
    return incoming.filter((path) => !tracked.has(path) && this.statsOf(path) !== undefined);
  }

  private async trackedWithin(paths: readonly string[]): Promise<Tracked[]> {
    return (await this.tracked()).filter((file) => paths.some((path) => isIn(path, file.path)));
  }

  private async listing(command: string[]): Promise<string[]> {
    return (await this.ask(command)).split('\0').filter(Boolean);
  }

  /** Throws where a file stands in place of one of its folders, since that file would be lost. */
  private statsOf(path: string): Stats | undefined {
    try {
      return lstatSync(`${this.folder}/${path}`);
    } catch (error) {
      if (isMissing(error) && codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  private isAsStaged({ path, id, isPlain }: Tracked, stats: Stats): boolean {
    const file = `${this.folder}/${path}`;
    if (!isPlain) return false;
    if (stats.isSymbolicLink()) return isBlob(id, readlinkSync(file, 'buffer'));
    if (!stats.isFile()) return false;

    const bytes = readFileSync(file);
    return isBlob(id, bytes) || isBlob(id, withLineFeeds(bytes));
  }
}

function trackedIn(row: string): Tracked {
  const [, mode, id = '', stage, path = ''] = INDEX_ROW.exec(row) ?? [];
  return { path, id, isPlain: mode !== SUBMODULE_MODE && stage === '0' };
}

/** macOS spells an accent in two ways. */
const isIn = (folder: string, path: string): boolean =>
  folder === '' || contains(folder.normalize(), path.normalize());

const overlapping = (entries: readonly string[], paths: readonly string[]): string[] =>
  entries.filter((entry) => paths.some((path) => isIn(path, entry) || isIn(entry, path)));

function isBlob(id: string, bytes: Buffer): boolean {
  const hash = createHash(id.length === SHA1_LENGTH ? 'sha1' : 'sha256');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}

/** As `core.autocrlf` stores a text. */
const withLineFeeds = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
