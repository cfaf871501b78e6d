// The files that `patch`, `git apply` and `git am` change, which the diff names.
import { unique } from '../base/collections.ts';
import { basename } from '../base/paths.ts';
import { hasFlag, valuesOfFlags } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';

/** A header that names a file, up to any time stamp. Captures the name. */
const FILE_HEADER = /^(?:---|\+\+\+|\*\*\*|Index:|diff --git \S+) "?([^\t\r\n"]+)/gm;
/** Git's header for a moved file, whose name has no prefix to strip. */
const MOVE_HEADER = /^(?:rename|copy) (?:from|to) "?([^\r\n"]+)/gm;
/** A time stamp that spaces, and no tab, set apart from the name. */
const TIME_STAMP = / +\d{4}-\d\d-\d\d .*/;
const GIT_PREFIX = /^[ab]\//;

export function appliesDiff(invocation: Invocation): boolean {
  const { program, operands } = invocation;
  if (program === 'patch') return !hasFlag(invocation, '--dry-run');
  if (program !== 'git' || (operands[0] !== 'apply' && operands[0] !== 'am')) return false;
  const onlyLooks = hasFlag(invocation, '--check', '--stat', '--numstat', '--summary', '--cached');
  return !onlyLooks || hasFlag(invocation, '--apply');
}

/** The files that may hold the diff, as written. */
export function diffFiles(invocation: Invocation): string[] {
  const { program, operands, redirects, feeders } = invocation;
  const own = program === 'git' ? operands.slice(1) : operands;
  const given = [...own, optionOf(invocation, '-i', '--input') ?? []].flat();
  const redirected = redirects.flatMap(({ operator, file }) =>
    operator === '<' && file ? file.value : [],
  );
  return [
    ...given.flatMap((path) => unique([path, inItsFolder(path, invocation)])),
    ...redirected,
    ...feeders.flatMap((feeder) => feeder.operands),
  ];
}

/** The files that the command changes by this diff, from the folder in which it is started. */
export function filesInDiff(diff: string, invocation: Invocation): string[] {
  const namesBy = (header: RegExp): string[] =>
    [...diff.matchAll(header)].map(([, name = '']) => name.replace(TIME_STAMP, '').trim());
  const strip = optionOf(invocation, '-p', '--strip');

  const changed = namesBy(FILE_HEADER)
    .filter((name) => name !== '/dev/null')
    .flatMap((name) => stripped(name, strip));
  return unique([...changed, ...namesBy(MOVE_HEADER)]).map((path) => inItsFolder(path, invocation));
}

/** With no count, git strips one folder, and the makes of `patch` differ. */
function stripped(name: string, count: string | undefined): string[] {
  const segments = name.split('/');
  if (count !== undefined) return [segments.slice(Number(count)).join('/')];
  if (GIT_PREFIX.test(name)) return [segments.slice(1).join('/'), basename(name)];
  return [name, segments.slice(1).join('/'), basename(name)];
}

function inItsFolder(path: string, invocation: Invocation): string {
  if (path.startsWith('/')) return path;
  const folder = optionOf(invocation, '-d', '--directory') ?? [];
  return [valuesOfFlags(invocation, '-C'), folder, path].flat().join('/');
}

/** The value in `-p1`, `-Np1`, `-p 1`, `--strip=1` or `--strip 1`. */
function optionOf({ words }: Invocation, short: string, long: string): string | undefined {
  const form = new RegExp(`^(?:-[NRsfltuE]*${short.slice(1)}|${long}=?)(.*)`);
  const at = words.findIndex((word) => form.test(word));
  if (at < 0) return undefined;
  return form.exec(words[at] ?? '')?.[1] || words[at + 1];
}
