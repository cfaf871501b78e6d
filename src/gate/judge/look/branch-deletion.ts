// `git branch -D` loses nothing where the branch's commits are on another branch or on a remote.
import { wordSet } from '../../../core/base/collections.ts';
import type { Concern } from '../../../core/base/risk.ts';
import { hasFlag } from '../../../core/shell/arguments.ts';
import type { Invocation } from '../../../core/shell/invocations.ts';
import { commandsBefore, hasOnlyFlags, onlyReads, workingFolder } from './line.ts';
import type { Look } from './look.ts';

const KEPT_ELSEWHERE: Concern = {
  risk: 'low',
  reason: 'Deletes a branch with no commit of its own',
};

const DELETE_FLAGS = wordSet('-D -d --delete -f --force -q --quiet');
/** What people do before they delete a branch. None of it makes a commit that only they have. */
const TIDYING = /^(git (switch|checkout|pull|worktree remove|remote prune)|gh pr \w+)( |$)/;
/** A name as it stands, with no wildcard and nothing such as `@{-1}`. */
const PLAIN_NAME = /^\w[\w./+-]*$/;

export const lookAtBranchDeletion: Look = async (sight) => {
  const { invocation } = sight;
  const names = invocation.operands.slice(1);
  if (names.length === 0 || !names.every((name) => PLAIN_NAME.test(name))) return undefined;
  if (!hasOnlyFlags(invocation, DELETE_FLAGS)) return undefined;
  if (!commandsBefore(sight).every(movesNoBranch)) return undefined;

  const branches = sight.checkouts.holding(workingFolder(sight, sight.site))?.branches;
  if (!branches || (await branches.holdOwnCommits(names))) return undefined;
  return KEPT_ELSEWHERE;
};

function movesNoBranch(invocation: Invocation): boolean {
  if (hasFlag(invocation, '-b', '-B', '-c', '--create', '--force-create')) return false;
  return (
    onlyReads(invocation) || TIDYING.test([invocation.program, ...invocation.operands].join(' '))
  );
}
