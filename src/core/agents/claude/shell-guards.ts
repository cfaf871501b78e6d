// The checks that Claude Code makes on a command besides matching it against Bash rules.
import { extended } from '../../base/collections.ts';
import { type Place, basename, contains, dirname, resolve } from '../../base/paths.ts';
import { type Decision, byGrant, byGuard } from '../../model/agent.ts';
import { type Word, parseScript } from '../../shell/parse.ts';
import { readable, writable } from './files.ts';
import type { Part, PartFile } from './parts.ts';
import { runsOrWrites } from './read-only.ts';
import { type Session, ruled, switchedOn } from './session.ts';
import { withoutEnv } from './spellings.ts';

const SHELL = /^(ba|z)?sh$/;
const RUNS_OTHERS = /^(eval|source|\.|exec|watch|setsid|flock|ionice|trap)$/;
/** A shell or interpreter that is given its code in the line, or `xargs`. */
const INLINE_CODE =
  /^((ba|z)?sh|python3?) (.* )?-c |^(node|perl|ruby) (.* )?(-e|--eval|-p) |^xargs( |$)/;

/** `$PWD`, `${PWD}` or `$(pwd)` at the start of a path. */
const CURRENT_FOLDER = /^(\$\{?PWD\}?|\$\(pwd\))/;
const LAST_STAR = /(^|\/)\*$/;
/** `$DIR/*`, which is all of the root when the variable is empty. */
const ALL_IN_VARIABLE = /^\$\{?\w+\}?\/\*$/;

const isGlobWrite = ({ use, written }: PartFile): boolean =>
  use === 'write' && /[*?[]/.test(written);

/** The decision for the first part that gets one. */
export function first(
  parts: readonly Part[],
  judge: (part: Part) => Decision | undefined,
): Decision | undefined {
  for (const part of parts) {
    const decision = judge(part);
    if (decision) return extended(decision, { part: part.command.text });
  }
  return undefined;
}

export function deniedFile({ rules }: Session, { files }: Part): Decision | undefined {
  if (files.length === 0) return undefined;
  return ruled(
    'deny',
    files
      .filter((file) => !isGlobWrite(file))
      .flatMap(({ use, path, moved }) =>
        [...new Set([path, moved])].flatMap((each) =>
          rules.forPath('deny', use === 'read' ? 'Read' : 'Edit', each),
        ),
      ),
  );
}

function removesCritical(words: readonly Word[], place: Place, depth = 0): boolean {
  const core = withoutEnv(words);
  const program = basename(core[0]?.value ?? '');
  const isShell = SHELL.test(program);
  if (!isShell && program !== 'rm' && program !== 'rmdir') return false;

  const args = core.slice(1).map(({ value }) => value);
  if (isShell) {
    if (args[0] !== '-c' || depth >= 4) return false;
    return parseScript(args[1] ?? '').commands.some((inner) =>
      removesCritical(inner.words, place, depth + 1),
    );
  }
  return args.some((arg) => !arg.startsWith('-') && isCritical(arg, place));
}

function isCritical(written: string, place: Place): boolean {
  if (ALL_IN_VARIABLE.test(written)) return true;
  const folder = written.replace(CURRENT_FOLDER, '.').replace(LAST_STAR, '$1.');
  const target = resolve(folder, place);
  return contains(target, place.home) || contains(target, place.folder) || dirname(target) === '/';
}

export const criticalRemoval = ({ context }: Session, { words }: Part): Decision | undefined =>
  removesCritical(words, context)
    ? byGuard('ask', 'removing a home, root or project folder always asks')
    : undefined;

/** A use of a program that only an exact rule for the whole line allows. */
export function uncheckedUse({ program, words }: Part): Decision | undefined {
  return RUNS_OTHERS.test(program) || runsOrWrites(words)
    ? byGuard('ask', `this use of ${program} asks, whatever wildcard rules allow`)
    : undefined;
}

/** Where Claude Code cannot tell which files are meant. Only a rule for all of Bash lifts it. */
export function unclearPaths({ context }: Session, parts: readonly Part[]): Decision | undefined {
  const moves = parts.filter(
    ({ program, files }) => program === 'cd' && files.some(({ path }) => path !== context.folder),
  ).length;
  if (moves > 1) return byGuard('ask', 'a second cd asks');
  return first(parts, ({ program, words, files }) => {
    if (moves > 0 && program === 'git') {
      return byGuard('ask', 'git with cd asks, since the other folder may have hooks');
    }
    if (moves > 0 && files.some(({ use }) => use === 'write')) {
      return byGuard('ask', 'a write with cd asks');
    }
    if (/^(cp|mv)$/.test(program) && words.some(({ value }) => value.startsWith('-'))) {
      return byGuard('ask', `${program} with options asks, whatever rules allow`);
    }
    return files.some(isGlobWrite)
      ? byGuard('ask', 'a write to a glob asks, whatever rules allow')
      : undefined;
  });
}

export function outsidePath(session: Session, { files }: Part): Decision | undefined {
  for (const file of files) {
    const reason = whyOutside(session, file, files);
    if (reason) return byGuard('ask', reason);
  }
  return undefined;
}

function whyOutside(
  session: Session,
  { path, written, use, redirected }: PartFile,
  files: readonly PartFile[],
): string | undefined {
  if (use === 'read') {
    if (readable(session, path, ['Read'])) return undefined;
    const isAlsoWritten = files.some((other) => other.use === 'write' && other.path === path);
    return isAlsoWritten ? undefined : 'it reads outside the working folders';
  }
  if (redirected) {
    const isOpen = !written.startsWith('~') && writable(session, path);
    return isOpen ? undefined : 'a redirect is judged as an edit';
  }
  if (writable(session, path) || session.rules.working(path)) return undefined;
  return 'it writes outside the working folders';
}

/** Where reads outside are blocked, a command that may make one asks in every mode. */
export function blockedRead(
  session: Session,
  parts: readonly Part[],
  hidden: boolean,
): Decision | undefined {
  const block = switchedOn(session, 'permissions.blockReadsOutsideWorkingDirectories');
  if (!block) return undefined;
  const mayRead = hidden || parts.some((part) => mayReadOutside(session, part, parts));
  return mayRead ? byGrant('ask', block) : undefined;
}

function mayReadOutside(session: Session, part: Part, parts: readonly Part[]): boolean {
  const { program, files } = part;
  const values = part.words.map(({ value }) => value);
  if (uncheckedUse(part) || INLINE_CODE.test(values.join(' '))) return true;
  if (program === 'sed' && files.some(({ use }) => use === 'write')) return true;
  if (program === 'git' && parts.some((other) => other.program === 'cd')) return true;

  const paths = files.filter(({ use }) => use === 'read').map(({ path }) => path);
  if (program === 'git' && values[1] === '-C') {
    paths.push(resolve(values[2] ?? '', session.context));
  }
  return paths.some((path) => !session.rules.working(path));
}
