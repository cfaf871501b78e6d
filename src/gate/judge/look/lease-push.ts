// A lease push of a work branch is everyday work. One of the default branch is not.
import { wordSet } from '../../../core/base/collections.ts';
import type { Concern } from '../../../core/base/risk.ts';
import { isEveryday } from '../../../core/hazards/everyday.ts';
import type { Invocation } from '../../../core/shell/invocations.ts';
import { type Branches, branchName } from '../../../workspace/branches.ts';
import { commandsBefore, hasOnlyFlags, workingFolder } from './line.ts';
import type { Look, Sight } from './look.ts';

const DEFAULT_BRANCH: Concern = {
  risk: 'high',
  reason: 'Overwrites the history of the default branch',
};
export const UNKNOWN_BRANCH: Concern = {
  risk: 'high',
  reason: 'Overwrites the history of a branch that may be the default one',
};

const PUSH_FLAGS = wordSet(`
  --force-with-lease --force-if-includes -u --set-upstream -q --quiet -v --verbose --no-verify
  --atomic --porcelain --progress --follow-tags -o --push-option`);
/** The ways to say "the branch that I am on". */
const CURRENT_BRANCH =
  /^(HEAD|@|\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)\))$/;
/** The shell or git fills something in. */
const COMPUTED = /[$`*?{]/;
const STAYS_ON_BRANCH = wordSet('add rm mv commit fetch pull push merge cherry-pick revert reset');

export const lookAtLeasePush: Look = async (sight) => {
  const { invocation, checkouts, site } = sight;
  const [, remote = '', ...refspecs] = invocation.operands;
  if (!hasOnlyFlags(invocation, PUSH_FLAGS) || COMPUTED.test(remote)) return undefined;

  // A branch that is named is the same in every worktree, so the call's own can answer for it.
  const folder = workingFolder(sight, site);
  const branches = checkouts.holding(folder ?? site.folder)?.branches;
  if (!branches) return undefined;

  const current = folder && staysOnBranch(sight) ? await branches.current() : undefined;
  const defaults = await branches.defaults();
  for (const refspec of refspecs.length > 0 ? refspecs : ['HEAD']) {
    const destination = await destinationOf(refspec, current, branches);
    if (destination === undefined) return undefined;
    if (defaults.includes(destination)) return DEFAULT_BRANCH;
  }
  return sight.concern;
};

async function destinationOf(
  refspec: string,
  current: string | undefined,
  branches: Branches,
): Promise<string | undefined> {
  const colon = refspec.lastIndexOf(':');
  const last = refspec.slice(colon + 1);
  const branch = CURRENT_BRANCH.test(last) ? current : branchName(last);
  if (!branch || COMPUTED.test(branch)) return undefined;
  return colon < 0 ? branches.destinationOf(branch) : branch;
}

const staysOnBranch = (sight: Sight): boolean => commandsBefore(sight).every(keepsBranch);

function keepsBranch(invocation: Invocation): boolean {
  const { program, operands } = invocation;
  const [subcommand = ''] = operands;
  if (program === 'set' || isEveryday(invocation)) return true;
  if (program !== 'git') return false;
  return subcommand === 'rebase' ? rebasesInPlace(invocation) : STAYS_ON_BRANCH.has(subcommand);
}

/** `git rebase UPSTREAM BRANCH` checks that branch out first. */
function rebasesInPlace({ operands, words, flags }: Invocation): boolean {
  const upstreams = flags.has('--root') ? 0 : 1;
  const bases = words.includes('--onto') ? 1 : 0;
  const branch = operands[1 + upstreams + bases];
  return branch === undefined || branch === 'HEAD';
}
