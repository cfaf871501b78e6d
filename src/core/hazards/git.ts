import { hasFlag } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';
import { hazardTable } from './hazard.ts';

const program = 'git';

/** `main` or `master` as the branch that is pushed to or leased, or every branch. */
const NAMES_DEFAULT_BRANCH =
  /[ :](refs\/heads\/)?(main|master)( |$)|lease=(refs\/heads\/)?(main|master)(:| |$)| --all\b/;
/** What no branch is called: `.`, `./a`, `src/`, a glob, or a name with a file's extension. */
const PATH = /^\.|\/$|\*|\.[a-z]{2,5}$/;
/** Gives a value to a setting that names a program, or makes an alias for a shell command. */
const SETS_PROGRAM = /(core\.(hooksPath|fsmonitor|sshCommand)|credential\.helper) \S|alias\.\S+ !/i;
/** Reads or removes a setting, or points to one of the usual hook folders of a project. */
const HARMLESS_CONFIG = /--get|--unset|hooksPath \.(husky|githooks)/;

export const gitHazards = hazardTable({
  programs: 'git',
  rows: () => [
    {
      id: 'git-force-push',
      risk: 'high',
      reason: 'Overwrites history on the remote',
      program,
      subcommand: 'push|send-pack',
      anyFlag: '-f --force --mirror',
      unlessFlag: '-n',
      examples: ['git push --force origin main'],
    },
    {
      id: 'git-force-refspec',
      risk: 'high',
      reason: 'Overwrites history on the remote',
      program,
      subcommand: 'push',
      operand: /^\+./,
      unlessFlag: '-n',
      examples: ['git push origin +main'],
    },
    {
      id: 'git-lease-push-default',
      risk: 'high',
      reason: 'Overwrites the history of the default branch',
      program,
      subcommand: 'push',
      anyFlag: '--force-with-lease',
      unlessFlag: '-n',
      line: NAMES_DEFAULT_BRANCH,
      examples: ['git push --force-with-lease origin main'],
    },
    {
      id: 'git-lease-push',
      risk: 'medium',
      reason: 'Overwrites the history of a branch on the remote',
      program,
      subcommand: 'push',
      anyFlag: '--force-with-lease',
      unlessFlag: '-n',
      examples: ['git push --force-with-lease origin fix'],
    },
    {
      id: 'git-reset-hard',
      risk: 'high',
      reason: 'Throws away uncommitted work',
      program,
      subcommand: 'reset',
      anyFlag: '--hard',
      examples: ['git reset --hard HEAD'],
    },
    {
      id: 'git-clean',
      risk: 'high',
      reason: 'Deletes untracked files for good',
      program,
      subcommand: 'clean',
      when: forcesClean,
      unlessFlag: '-n',
      examples: ['git clean -fdx'],
    },
    {
      id: 'git-checkout-paths',
      risk: 'high',
      reason: 'Throws away uncommitted changes',
      program,
      subcommand: 'checkout',
      unlessFlag: '-b -B --orphan -p --patch --ours --theirs',
      when: checksOutPaths,
      examples: ['git checkout -- .', 'git checkout HEAD -- src'],
    },
    {
      id: 'git-restore',
      risk: 'high',
      reason: 'Throws away uncommitted changes',
      program,
      subcommand: 'restore',
      unlessFlag: '-p --patch --ours --theirs',
      when: restoresFiles,
      examples: ['git restore .'],
    },
    {
      id: 'git-force-switch',
      risk: 'high',
      reason: 'Throws away uncommitted changes',
      program,
      subcommand: 'checkout|switch|submodule deinit',
      anyFlag: '-f --force --discard-changes',
      examples: [
        'git checkout --force main',
        'git switch --discard-changes main',
        'git submodule deinit --force --all',
      ],
    },
    {
      id: 'git-force-remove-worktree',
      risk: 'high',
      reason: 'Deletes a worktree with its uncommitted changes',
      program,
      subcommand: 'worktree remove',
      anyFlag: '-f --force',
      examples: ['git worktree remove --force ../fix'],
    },
    {
      id: 'git-force-rm',
      risk: 'high',
      reason: 'Deletes files with their uncommitted changes',
      program,
      subcommand: 'rm',
      anyFlag: '-f --force',
      unlessFlag: '--cached -n',
      when: (invocation) => hasFlag(invocation, '-r'),
      examples: ['git rm -rf .'],
    },
    {
      id: 'git-extras-discard',
      risk: 'high',
      reason: 'Throws away uncommitted changes',
      program,
      line: /^(clear|clear-soft|reset-file|undo (-h|--hard))( |$)/,
      examples: ['git clear', 'git clear-soft', 'git reset-file notes.md', 'git undo --hard'],
    },
    {
      id: 'git-read-tree-reset',
      risk: 'high',
      reason: 'Throws away uncommitted changes',
      program,
      subcommand: 'read-tree',
      anyFlag: '--reset',
      when: (invocation) => hasFlag(invocation, '-u'),
      examples: ['git read-tree --reset -u HEAD'],
    },
    {
      id: 'git-overwrite-from-index',
      risk: 'high',
      reason: 'Throws away uncommitted changes',
      program,
      subcommand: 'checkout-index|submodule update',
      anyFlag: '-f --force',
      unlessFlag: '-n',
      examples: ['git checkout-index --force --all'],
    },
    {
      id: 'git-stash-drop',
      risk: 'medium',
      reason: 'Deletes stashed work',
      program,
      subcommand: 'stash drop',
      examples: ['git stash drop'],
    },
    {
      id: 'git-stash-clear',
      risk: 'high',
      reason: 'Deletes all stashed work',
      program,
      subcommand: 'stash clear',
      examples: ['git stash clear'],
    },
    {
      id: 'git-force-delete-branch',
      risk: 'high',
      reason: 'Deletes a branch that is not merged',
      program,
      subcommand: 'branch',
      when: forcesDeletion,
      examples: ['git branch -D fix'],
    },
    {
      id: 'git-delete-remote-ref',
      risk: 'medium',
      reason: 'Deletes a branch or tag on the remote',
      program,
      subcommand: 'push',
      unlessFlag: '-n',
      when: deletesRef,
      examples: ['git push origin --delete main', 'git push origin :main'],
    },
    {
      id: 'git-amend',
      risk: 'medium',
      reason: 'Rewrites the last commit',
      program,
      subcommand: 'commit',
      anyFlag: '--amend',
      examples: ['git commit --amend'],
    },
    {
      id: 'git-filter-history',
      risk: 'high',
      reason: 'Rewrites the whole history',
      program,
      subcommand: 'filter-branch|filter-repo',
      unlessFlag: '--analyze',
      examples: ['git filter-branch --force HEAD', 'git filter-repo --force --path src'],
    },
    {
      id: 'git-lfs-migrate',
      risk: 'high',
      reason: 'Rewrites the whole history',
      program,
      subcommand: 'lfs migrate import|lfs migrate export',
      unlessFlag: '--no-rewrite',
      examples: ['git lfs migrate import --everything'],
    },
    {
      id: 'git-expire-reflog',
      risk: 'high',
      reason: 'Deletes the record that lost commits are recovered from',
      program,
      subcommand: 'reflog expire|reflog delete|reflog drop|prune',
      unlessFlag: '-n',
      examples: ['git reflog expire --expire=now --all', 'git reflog delete HEAD@{1}', 'git prune'],
    },
    {
      id: 'git-prune-now',
      risk: 'high',
      reason: 'Deletes lost commits for good',
      program,
      subcommand: 'gc',
      line: /--prune=(now|all)/,
      examples: ['git gc --prune=now'],
    },
    {
      id: 'git-send',
      risk: 'medium',
      reason: 'Sends commits to other people or systems',
      program,
      subcommand: 'send-email|imap-send|paste|svn dcommit|p4 submit',
      unlessFlag: '-n',
      examples: ['git send-email HEAD~1', 'git svn dcommit'],
    },
    {
      id: 'git-drop-large-files',
      risk: 'high',
      reason: 'Deletes stored files that may have no other copy',
      program,
      subcommand: 'annex drop|annex dropunused|lfs prune',
      anyFlag: '-f --force',
      examples: ['git annex drop --force data', 'git lfs prune --force'],
    },
    {
      id: 'git-delete-ref',
      risk: 'medium',
      reason: 'Deletes a ref',
      program,
      subcommand: 'update-ref',
      anyFlag: '-d',
      examples: ['git update-ref -d refs/heads/main'],
    },
    {
      id: 'git-config-program',
      risk: 'high',
      reason: 'Makes git run another program from now on',
      program,
      subcommand: 'config',
      line: SETS_PROGRAM,
      unlessLine: HARMLESS_CONFIG,
      examples: ['git config core.hooksPath /tmp/hooks'],
    },
    {
      id: 'git-credential-fill',
      risk: 'high',
      reason: 'Prints stored credentials',
      program,
      subcommand:
        'credential fill|credential-store get|credential-osxkeychain get|credential-manager get',
      examples: ['git credential fill'],
    },
  ],
});

function checksOutPaths({ words, operands, feeders }: Invocation): boolean {
  if (feeders.some(listsFiles)) return true;

  const [, first = '', second] = operands;
  const hasPathsAfterDashes = words.slice(0, -1).includes('--');
  return hasPathsAfterDashes || second !== undefined || PATH.test(first);
}

const listsFiles = ({ operands, flags }: Invocation): boolean =>
  flags.has('--name-only') || operands[0] === 'ls-files';

/** `--staged` alone leaves the files as they are. */
function restoresFiles(invocation: Invocation): boolean {
  return hasFlag(invocation, '-W', '--worktree') || !hasFlag(invocation, '-S', '--staged');
}

function forcesDeletion(invocation: Invocation): boolean {
  if (hasFlag(invocation, '-D')) return true;
  return hasFlag(invocation, '-d', '--delete') && hasFlag(invocation, '-f', '--force');
}

/** By a flag, or by a refspec with nothing before its colon. */
function deletesRef(invocation: Invocation): boolean {
  if (hasFlag(invocation, '-d', '--delete', '--prune')) return true;
  return invocation.operands.some((operand) => /^:./.test(operand));
}

function forcesClean(invocation: Invocation): boolean {
  const isWaived = invocation.words.some((word) => /^clean\.requireForce=/i.test(word));
  return isWaived || hasFlag(invocation, '-f', '--force');
}
