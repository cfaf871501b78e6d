// Before a person is asked, the gate looks whether there is anything to lose.
import type { Concern } from '../../../core/base/risk.ts';
import { type LookedAt, inTime } from '../closer-look.ts';
import { lookAtBranchDeletion } from './branch-deletion.ts';
import { lookAtDeletion } from './deletion.ts';
import { lookAtClean, lookAtDiscard, lookAtWorktree } from './discards.ts';
import { UNKNOWN_BRANCH, lookAtLeasePush } from './lease-push.ts';
import type { Look, Sight } from './look.ts';

const LOOKS: Record<LookedAt, Look> = {
  'folder-deletion': lookAtDeletion,
  'git-checkout-paths': lookAtDiscard,
  'git-restore': lookAtDiscard,
  'git-force-switch': lookAtDiscard,
  'git-force-rm': lookAtDiscard,
  'git-clean': lookAtClean,
  'git-force-remove-worktree': lookAtWorktree,
  'git-force-delete-branch': lookAtBranchDeletion,
  'git-lease-push': lookAtLeasePush,
};

const LOOKING_MS = 8000;
/** Each command and each path may cost a run of git. */
const MAX_COMMANDS = 100;
const MAX_WORDS = 100;

/** What cannot be checked is held: git may be missing or slow, or refuse the repository. */
export async function concernAfterLook(id: LookedAt, sight: Sight): Promise<Concern> {
  const unchecked = id === 'git-lease-push' ? UNKNOWN_BRANCH : sight.concern;
  if (sight.all.length > MAX_COMMANDS || sight.invocation.words.length > MAX_WORDS) {
    return unchecked;
  }

  try {
    return (await inTime(LOOKS[id](sight), LOOKING_MS)) ?? unchecked;
  } catch {
    return unchecked;
  }
}
