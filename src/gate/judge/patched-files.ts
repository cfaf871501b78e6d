// Reads the diffs that a command applies, to learn which files it changes.
import { existsSync } from 'node:fs';
import { unique } from '../../core/base/collections.ts';
import { type Place, join, resolve } from '../../core/base/paths.ts';
import type { Write } from '../../core/calls/call.ts';
import { appliesDiff, diffFiles, filesInDiff } from '../../core/calls/diffs.ts';
import { valuesOfFlags } from '../../core/shell/arguments.ts';
import { locate } from '../../core/shell/file-uses.ts';
import type { Invocation } from '../../core/shell/invocations.ts';
import { writes } from '../../core/shell/parse.ts';
import { outputOf } from '../../core/shell/payloads.ts';
import { expand } from '../../workspace/expand.ts';
import { readText } from '../../workspace/text-file.ts';

const PRINTS_DIFF = /^(diff|show|format-patch)$/;
/** The dots in `main..fix` and `main...fix`. */
const RANGE = /\.{2,3}/;

export function writesByDiff(
  invocation: Invocation,
  line: readonly Invocation[],
  place: Place,
): Write[] {
  if (!appliesDiff(invocation)) return [];

  const located = (path: string): string => locate(path, invocation, place);
  const stored = diffFiles(invocation)
    .map(located)
    .flatMap((path) => (path.includes('*') ? expand(path) : path))
    .map((path) => readText(path)?.text ?? '');
  // The line may save a diff to a file first, and then apply that.
  const inLine = line.map((each) => each.input ?? outputOf(each) ?? '');

  const paths = [...stored, ...inLine].flatMap((diff) => filesInDiff(diff, invocation));
  const named = unique(paths.map(located)).map((path) => ({
    path,
    apply: () => undefined,
    byShell: true,
    isOnlyNamed: true,
    isFolder: false,
  }));

  const folder = valuesOfFlags(invocation, '-C').reduce(
    (from, step) => resolve(step, place, from),
    located('.'),
  );
  const fromGit = line
    .filter(({ program, operands }) => program === 'git' && PRINTS_DIFF.test(operands[0] ?? ''))
    .filter((git) => invocation.feeders.includes(git) || savesTo(git, diffFiles(invocation)))
    .flatMap((git) => writesByDiffOf(git, folder));
  return [...named, ...fromGit];
}

const savesTo = ({ redirects }: Invocation, files: readonly string[]): boolean =>
  redirects.some((each) => writes(each) && files.includes(each.file?.value ?? ''));

/** What applying the output of this git command changes, which only the commits can tell. */
function writesByDiffOf({ operands, words }: Invocation, folder: string): Write[] {
  const [subcommand, ...given] = operands;
  const afterDashes = words.includes('--') ? words.slice(words.indexOf('--') + 1) : [];
  const paths = given.filter(
    (word) => afterDashes.includes(word) || existsSync(join(folder, word)),
  );
  const [revision = 'HEAD', other] = given
    .filter((word) => !paths.includes(word))
    .flatMap((word) => word.split(RANGE))
    .map((name) => name || 'HEAD');

  // `git diff COMMIT` compares with the files as they are.
  const comparedWith = subcommand === 'diff' ? other : (other ?? `${revision}^`);
  return (paths.length > 0 ? paths : ['.']).map((path) => ({
    path: join(folder, path),
    apply: () => undefined,
    byShell: true,
    revision,
    comparedWith,
  }));
}
