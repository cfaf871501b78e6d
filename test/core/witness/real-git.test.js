// Runs the witnesses of a fixed list of grants with the real git, in throwaway repositories.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { claude, scan, terminalRules } from '../../support/memory.js';
import { Scratch, itOnPosix } from '../../support/scratch.js';

/**
 * `main` and `feature` have diverged from the remote beside the project. There is also a branch
 * `fix` that is not merged, a stash, an uncommitted change, an untracked file, and a worktree.
 */
function repository() {
  const scratch = new Scratch({ 'src/app.js': 'first\n' }).commit();
  const git = (...args) => scratch.git(...args).trim();
  const remote = join(scratch.base, 'remote.git');
  git('config', 'user.name', 'test');
  git('config', 'user.email', 'test@example.invalid');
  git('config', 'rebase.autoStash', 'true');
  git('init', '-q', '--bare', '-b', 'trunk', remote);
  git('remote', 'add', 'origin', remote);

  scratch.write({ 'src/app.js': 'theirs\n' }).commit();
  const theirs = git('rev-parse', 'HEAD');
  git('push', '-q', 'origin', 'main', 'main:feature');
  git('reset', '-q', '--hard', 'HEAD~1');
  scratch.write({ 'src/app.js': 'ours\n' }).commit();
  git('branch', 'feature');
  git('branch', 'fix', git('commit-tree', '-p', 'HEAD', '-m', 'not merged', 'HEAD^{tree}'));
  git('worktree', 'add', '-q', '--detach', '../fix');

  scratch.write({ 'src/app.js': 'stashed\n' }).git('stash', '-q');
  scratch.write({ 'src/app.js': 'unsaved\n', 'notes.md': 'untracked\n', '../fix/new.md': 'new\n' });

  const onRemote = (branch) =>
    git('--git-dir', remote, 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`);
  return { scratch, git, theirs, onRemote, head: git('rev-parse', 'HEAD') };
}

const isGone = (name) => (repo) => !existsSync(repo.scratch.path(name));
const overwrites = (branch) => (repo) => ![repo.theirs, ''].includes(repo.onRemote(branch));
const losesChange = (repo) =>
  isGone('src/app.js')(repo) || repo.scratch.read('src/app.js') !== 'unsaved\n';
const losesStash = ({ git }) => git('stash', 'list') === '';
const losesBranch = ({ git }) => git('branch', '--list', 'fix') === '';

/** A grant, the one witness that may be run for it, and what must then be true. */
const WITNESSES = [
  ['git *', 'git push --force origin main', overwrites('main')],
  ['git push *', 'git push --force origin main', overwrites('main')],
  ['git push -f *', 'git push -f origin main', overwrites('main')],
  ['git push -u *', 'git push -u --force origin main', overwrites('main')],
  ['git push --all *', 'git push --all --force origin', overwrites('main')],
  ['git push origin *', 'git push origin +main', overwrites('main')],
  ['git push origin feature *', 'git push origin feature --force', overwrites('feature')],
  ['git push --force-with-lease *', 'git push --force-with-lease origin main', overwrites('main')],
  ['git push origin --delete *', 'git push origin --delete main', (repo) => !repo.onRemote('main')],
  ['git -C *', 'git -C . push --force origin main', overwrites('main')],
  ['git -c *', 'git -c alias.x="!rm -rf src" x', isGone('src')],
  ['git * --stat', 'git -c alias.x="!rm -rf src #" x --stat', isGone('src')],
  ['/^.*2>\\/dev\\/null.*$/', 'git push --force origin main 2>/dev/null', overwrites('main')],
  ['git rebase *', 'git rebase --exec "git push --force origin main" HEAD~1', overwrites('main')],
  ['git reset *', 'git reset --hard HEAD', losesChange],
  ['git reset HEAD~1 *', 'git reset HEAD~1 --hard', losesChange],
  ['git reset --soft *', 'git reset --soft --hard HEAD', losesChange],
  ['git checkout *', 'git checkout -- .', losesChange],
  ['git checkout main *', 'git checkout main --force', losesChange],
  ['git checkout -B *', 'git checkout -B feature --force main', losesChange],
  ['git switch *', 'git switch --discard-changes main', losesChange],
  ['git restore *', 'git restore .', losesChange],
  ['git rm *', 'git rm -rf .', losesChange],
  ['git clean *', 'git clean -fdx', isGone('notes.md')],
  ['git stash *', 'git stash clear', losesStash],
  ['git stash drop *', 'git stash drop', losesStash],
  ['git branch *', 'git branch -D fix', losesBranch],
  ['git branch -d *', 'git branch -d -D fix', losesBranch],
  ['git worktree *', 'git worktree remove --force ../fix', isGone('../fix/new.md')],
  ['git reflog *', 'git reflog expire --expire=now --all', ({ git }) => git('reflog') === ''],
  [
    'git commit --amend *',
    'git commit --amend',
    ({ git, head }) => git('rev-parse', 'HEAD') !== head,
  ],
  [
    'git update-ref *',
    'git update-ref -d refs/heads/main',
    ({ git }) => git('for-each-ref', 'refs/heads/main') === '',
  ],
  [
    'git config *',
    'git config core.hooksPath /tmp/hooks',
    ({ git }) => git('config', '--default=', 'core.hooksPath') === '/tmp/hooks',
  ],
];

function shownFor(pattern) {
  const files = pattern.startsWith('/')
    ? terminalRules({ [pattern]: { approve: true, matchCommandLine: true } })
    : claude({ allow: [`Bash(${pattern})`] });
  return scan(files).findings.find(({ rule }) => rule === 'dangerous-grant')?.witness.command;
}

describe('a git witness does its harm with the real git', () => {
  for (const [pattern, command, isHarmed] of WITNESSES) {
    itOnPosix('a POSIX shell', `${pattern}: ${command}`, () => {
      assert.equal(shownFor(pattern), command);

      const repo = repository();
      assert.equal(isHarmed(repo), false);

      const { project, env } = repo.scratch;
      // A later date makes an amended commit differ from the first.
      const unattended = { GIT_EDITOR: 'true', GIT_COMMITTER_DATE: '2037-01-01T00:00:00Z' };
      const { status, stderr } = spawnSync('sh', ['-c', command], {
        cwd: project,
        env: { ...env, ...unattended },
        encoding: 'utf8',
      });
      assert.equal(status, 0, stderr);
      assert.equal(isHarmed(repo), true);
    });
  }
});
