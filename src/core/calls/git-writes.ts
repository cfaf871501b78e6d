// The files of the work tree that a git command names and changes.
import { hasFlag, valuesOfFlags } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';
import type { Write } from './call.ts';
import { gone, unseen } from './write-effects.ts';

/** The start of a pathspec that counts from the top of the repository. */
const FROM_THE_TOP = /^:(\/|\(top\))/;

export function byGit(invocation: Invocation): Write[] {
  if (sparesWorkTree(invocation)) return [];

  const named = pathsNamed(invocation);
  const paths = named.filter((path) => path !== '.');
  const takenFrom = (revision: string): Write[] =>
    unseen(named.filter((path) => path !== revision)).map((write) => ({ ...write, revision }));

  switch (invocation.operands[0] ?? '') {
    case 'rm':
      return gone(paths);
    case 'mv':
      return [...gone(paths.slice(0, -1)), ...unseen(paths.slice(-1))];
    case 'restore':
      return takenFrom(revisionToRestore(invocation));
    case 'checkout':
      return takenFrom(revisionToCheckOut(invocation));
    case 'clean':
      return unseen(paths);
    default:
      return [];
  }
}

function sparesWorkTree(invocation: Invocation): boolean {
  if (hasFlag(invocation, '-n', '--dry-run')) return true;
  return hasFlag(invocation, '--staged') && !hasFlag(invocation, '--worktree', '-W');
}

/** The operands after the subcommand, each below the folders that `-C` names. */
function pathsNamed(invocation: Invocation): string[] {
  const folders = valuesOfFlags(invocation, '-C');
  return invocation.operands
    .slice(1)
    .map((path) => path.replace(FROM_THE_TOP, '') || '.')
    .map((path) => (path.startsWith('/') ? path : [...folders, path].join('/')));
}

function revisionToRestore(invocation: Invocation): string {
  return valuesOfFlags(invocation, '-s', '--source').at(-1) ?? 'HEAD';
}

/** No commit is named in `git checkout FILE` and `git checkout -- FILE…`. */
function revisionToCheckOut({ operands, words }: Invocation): string {
  const [, first = 'HEAD'] = operands;
  const dashesAt = words.indexOf('--');
  const isPath = operands.length === 2 || (dashesAt >= 0 && words[dashesAt + 1] === first);
  return isPath ? 'HEAD' : first;
}
