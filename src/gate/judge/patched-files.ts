// Reads the diffs that a command applies, to learn which files it changes.
import { unique } from '../../core/base/collections.ts';
import type { Place } from '../../core/base/paths.ts';
import type { Write } from '../../core/calls/call.ts';
import { appliesDiff, diffFiles, filesInDiff } from '../../core/calls/diffs.ts';
import { locate } from '../../core/shell/file-uses.ts';
import type { Invocation } from '../../core/shell/invocations.ts';
import { outputOf } from '../../core/shell/payloads.ts';
import { expand } from '../../workspace/expand.ts';
import { readText } from '../../workspace/text-file.ts';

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
  return unique(paths.map(located)).map((path) => ({
    path,
    apply: () => undefined,
    byShell: true,
    isOnlyNamed: true,
    isFolder: false,
  }));
}
