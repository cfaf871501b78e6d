// What the flags in a rule leave open: the real program refuses much that a wildcard matches.
import { wordList } from '../base/collections.ts';
import type { Invocation } from '../shell/invocations.ts';
import { valueFlagsOf } from '../shell/value-flags.ts';

/** Before any operand, these print something and exit. Later they may name a package's version. */
const PRINTS_AND_EXITS = /^(--version|-version|-V|--help)$/;
/** Elsewhere `-v` means verbose. */
const HAS_SHORT_VERSION = /^(npm|pnpm|yarn|bun|node|git|docker|podman|php|perl|terraform|make)$/;

/** For each command, the flags that choose a mode of it which takes none of its harmful flags. */
const OTHER_MODES = new Map(
  Object.entries({
    'git branch': `
    -a --all -r --remotes -l --list --show-current --merged --no-merged --contains --no-contains
    --points-at -m --move -c --copy -u --set-upstream-to --unset-upstream`,
    'git tag': '-l --list -n -v --verify --contains --merged --points-at',
    'git config': '-l --list --get --get-all --get-regexp --unset --unset-all',
    'git rebase': '--continue --abort --skip --quit --edit-todo --show-current-patch',
    'git push': '-d --delete',
    'git reset': '-p --patch',
    'git checkout': '-p --patch',
    tar: '-t --list -x --extract',
    gpg: '--verify -k --list-keys -K --list-secret-keys',
  }),
);

/** Values that the real programs accept, by `program flag` or by the flag alone. */
const VALUES = new Map([
  ['git -C', '.'],
  ['git -c', 'color.ui=never'],
  ['git -b', 'feature'],
  ['git -B', 'feature'],
  ['git -m', 'Update'],
  ['git --git-dir', '.git'],
  ['curl -H', '"Accept: text/plain"'],
  ['find -name', '"*.ts"'],
  ['find -iname', '"*.ts"'],
  ['find -path', '"./src/*"'],
  ['find -type', 'f'],
  ['find -maxdepth', '2'],
  ['head -n', '50'],
  ['head -c', '500'],
  ['tail -n', '50'],
  ['tail -c', '500'],
  ['grep -A', '3'],
  ['grep -B', '3'],
  ['grep -C', '3'],
  ['sed -e', 'p'],
  ['tar -f', 'app.tar'],
  ['sudo -u', 'root'],
  ['nice -n', '10'],
  ['xargs -n', '1'],
  ['xargs -I', '{}'],
  ['docker -f', 'compose.yml'],
  ['docker-compose -f', 'compose.yml'],
  ['-X', 'POST'],
  ['--request', 'POST'],
  ['--method', 'POST'],
  ['-C', '.'],
  ['--prefix', '.'],
  ['--dir', '.'],
  ['--cwd', '.'],
  ['--directory', '.'],
  ['--work-tree', '.'],
]);
/** It can name a namespace, a profile, a package or a file. */
const ANY_NAME = 'app';

/** Whether the rule's own flags leave no harm that further words could do. */
export function isClosed(begun: Invocation): boolean {
  return endsAtOnce(begun) || isInOtherMode(begun);
}

function endsAtOnce({ program, words: [first = ''] }: Invocation): boolean {
  return PRINTS_AND_EXITS.test(first) || (first === '-v' && HAS_SHORT_VERSION.test(program));
}

function isInOtherMode({ program, operands, flags }: Invocation): boolean {
  const modes = OTHER_MODES.get(`${program} ${operands[0]}`) ?? OTHER_MODES.get(program);
  return modes !== undefined && wordList(modes).some((flag) => flags.has(flag));
}

/** A value for the rule's last word, if that is a flag that needs one. */
export function awaitedValue({ program, words }: Invocation): string | undefined {
  const last = words.at(-1);
  if (!last?.startsWith('-')) return undefined;

  const flag = program === 'tar' ? `-${last.slice(-1)}` : last;
  const own = VALUES.get(`${program} ${flag}`);
  if (own !== undefined || !valueFlagsOf(program).has(flag)) return own;
  return VALUES.get(flag) ?? ANY_NAME;
}
