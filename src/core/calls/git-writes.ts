// The files of the work tree that a git command names and changes.
import { hasFlag, valuesOfFlags } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';
import type { Write } from './call.ts';
import { gone, unseen } from './write-effects.ts';

export function byGit(invocation: Invocation): Write[] {
  if (sparesWorkTree(invocation)) return [];

  const paths = pathsNamed(invocation);
  const replaced = (fromHead: boolean): Write[] =>
    unseen(paths).map((write) => ({ ...write, fromHead }));

  switch (invocation.operands[0] ?? '') {
    case 'rm':
      return gone(paths);
    case 'mv':
      return [...gone(paths.slice(0, -1)), ...unseen(paths.slice(-1))];
    case 'restore':
      return replaced(!hasFlag(invocation, '-s', '--source'));
    case 'checkout':
      return replaced(checksOutHead(invocation));
    case 'clean':
      return replaced(false);
    default:
      return [];
  }
}

function sparesWorkTree(invocation: Invocation): boolean {
  if (hasFlag(invocation, '-n', '--dry-run')) return true;
  return hasFlag(invocation, '--staged') && !hasFlag(invocation, '--worktree');
}

/** The operands after the subcommand, each below the folders that `-C` names. */
function pathsNamed(invocation: Invocation): string[] {
  const folders = valuesOfFlags(invocation, '-C');
  return invocation.operands
    .slice(1)
    .filter((path) => path !== '.')
    .map((path) => (path.startsWith('/') ? path : [...folders, path].join('/')));
}

/** As in `git checkout FILE`, `git checkout -- FILE…` and `git checkout HEAD FILE…`. */
function checksOutHead({ operands, words }: Invocation): boolean {
  const next = words[words.indexOf('checkout') + 1];
  return operands.length === 2 || next === '--' || next === 'HEAD';
}
