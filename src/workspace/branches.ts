// Which branch a checkout is on, which is the default, and where a push goes. No remote is asked.
import { groupBy } from '../core/base/collections.ts';
import { once } from '../core/base/memo.ts';
import { Git } from './git.ts';
import { readText } from './text-file.ts';

const ALWAYS_DEFAULT = ['main', 'master'];
/** Where no remote says which branch is its default, it may be any of these too. */
const OFTEN_DEFAULT = ['trunk', 'develop', 'development', 'dev'];
/** The start of the full name of a local or a remote branch. */
const REF_FOLDER = /^(refs\/heads|heads|refs\/remotes\/[^/]+)\//;
/** The settings by which a push can go to branches that it does not name. */
const REDIRECTS_PUSH = /^remote\..*\.(push|mirror)$/;
const LASTING_REF = /^refs\/(heads|remotes|tags)\//;
const REBASE_FOLDERS = ['rebase-merge', 'rebase-apply'];

export const branchName = (ref: string): string => ref.trim().replace(REF_FOLDER, '');

/** Each answer is read once. */
export class Branches extends Git {
  /** During a rebase, the branch that it ends on. Undefined on a detached HEAD. */
  readonly current = once(async (): Promise<string | undefined> => {
    const own = await this.ownFolder();
    const head = (await this.ask(['rev-parse', '--symbolic-full-name', 'HEAD'])).trim();
    const rebased = REBASE_FOLDERS.map((name) => readText(`${own}/${name}/head-name`)?.text);
    const ref = [head, ...rebased].find((each) => each?.startsWith('refs/heads/'));
    return ref && branchName(ref);
  });

  readonly defaults = once(async (): Promise<string[]> => {
    const listing = await this.ask(['for-each-ref', '--format=%(symref)', 'refs/remotes/*/HEAD']);
    const ofRemotes = listing.split('\n').filter(Boolean).map(branchName);
    return [...ALWAYS_DEFAULT, ...(ofRemotes.length > 0 ? ofRemotes : OFTEN_DEFAULT)];
  });

  private readonly settings = once(async () => {
    const rows = (await this.ask(['config', '--list', '-z'])).split('\0');
    return groupBy(rows, (row) => row.split('\n', 1).join(''));
  });

  /** Where a local branch goes when a push names no destination. Undefined if anywhere. */
  async destinationOf(branch: string): Promise<string | undefined> {
    const keys = [...(await this.settings()).keys()];
    if (keys.some((key) => REDIRECTS_PUSH.test(key))) return undefined;

    const style = await this.setting('push.default');
    if (style === 'matching') return undefined;
    if (style !== 'upstream' && style !== 'tracking') return branch;
    return branchName((await this.setting(`branch.${branch}.merge`)) ?? branch);
  }

  /** Whether deleting these local branches would leave a commit on no branch, tag or remote. */
  async holdOwnCommits(names: readonly string[]): Promise<boolean> {
    const doomed = names.map((name) => `refs/heads/${name}`);
    for (const ref of doomed) {
      const commit = await this.commit(ref);
      if (commit === undefined) continue;

      const listing = await this.ask([
        'for-each-ref',
        '--format=%(refname)',
        `--contains=${commit}`,
      ]);
      const holders = listing.split('\n').filter((each) => LASTING_REF.test(each));
      if (holders.every((holder) => doomed.includes(holder))) return true;
    }
    return false;
  }

  private async setting(key: string): Promise<string | undefined> {
    const row = (await this.settings()).get(key)?.at(-1);
    return row?.slice(key.length + 1);
  }
}
