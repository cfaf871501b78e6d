// The checks that Claude Code makes on a command besides matching it against Bash rules.
import { type Place, basename, contains, dirname, resolve } from '../../base/paths.ts';
import { type Decision, byGrant, byGuard } from '../../model/agent.ts';
import { type Word, parseScript } from '../../shell/parse.ts';
import { readable, writable } from './files.ts';
import type { Part, PartFile } from './parts.ts';
import { runsOrWrites } from './read-only.ts';
import { type Session, ruled, switchedOn } from './session.ts';
import { withoutEnv } from './spellings.ts';

const RUNS_OTHERS = /^(eval|source|\.|exec|watch|setsid|flock|ionice|trap)$/;
const INLINE_CODE =
  /^((ba|z)?sh|python3?) (.* )?-c |^(node|perl|ruby) (.* )?(-e|--eval|-p) |^xargs( |$)/;

const isGlobWrite = ({ use, written }: PartFile): boolean =>
  use === 'write' && /[*?[]/.test(written);

export function first(
  parts: readonly Part[],
  judge: (part: Part) => Decision | undefined,
): Decision | undefined {
  for (const part of parts) {
    const decision = judge(part);
    if (decision) return { ...decision, part: part.command.text };
  }
  return undefined;
}

export function deniedFile({ rules }: Session, { files }: Part): Decision | undefined {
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
  const [path = '', ...args] = withoutEnv(words).map(({ value }) => value);
  const program = basename(path);
  if (/^(ba|z)?sh$/.test(program) && args[0] === '-c' && depth < 4) {
    return parseScript(args[1] ?? '').commands.some((inner) =>
      removesCritical(inner.words, place, depth + 1),
    );
  }
  return (
    /^(rm|rmdir)$/.test(program) &&
    args
      .filter((arg) => !arg.startsWith('-'))
      .some((written) => {
        const target = resolve(
          written.replace(/^(\$\{?PWD\}?|\$\(pwd\))/, '.').replace(/(^|\/)\*$/, '$1.'),
          place,
        );
        return (
          contains(target, place.home) ||
          contains(target, place.folder) ||
          dirname(target) === '/' ||
          /^\$\{?\w+\}?\/\*$/.test(written)
        );
      })
  );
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

/** Where Claude Code cannot tell which files are meant. Only a rule for all of Bash lifts these. */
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
  for (const { path, written, use, redirected } of files) {
    if (use === 'read') {
      if (
        !readable(session, path, ['Read']) &&
        !files.some((other) => other.use === 'write' && other.path === path)
      ) {
        return byGuard('ask', 'it reads outside the working folders');
      }
    } else if (redirected) {
      if (written.startsWith('~') || !writable(session, path)) {
        return byGuard('ask', 'a redirect is judged as an edit');
      }
    } else if (!writable(session, path) && !session.rules.working(path)) {
      return byGuard('ask', 'it writes outside the working folders');
    }
  }
  return undefined;
}

/** Where reads outside are blocked, a command asks in every mode if it makes one, or if Claude Code cannot tell. */
export function blockedRead(
  session: Session,
  parts: readonly Part[],
  hidden: boolean,
): Decision | undefined {
  const block = switchedOn(session, 'permissions.blockReadsOutsideWorkingDirectories');
  if (!block) return undefined;
  const mayRead = (part: Part): boolean => {
    const values = part.words.map(({ value }) => value);
    const moved =
      values[0] === 'git' && values[1] === '-C' ? [resolve(values[2] ?? '', session.context)] : [];
    return (
      uncheckedUse(part) !== undefined ||
      INLINE_CODE.test(values.join(' ')) ||
      (part.program === 'sed' && part.files.some(({ use }) => use === 'write')) ||
      (part.program === 'git' && parts.some(({ program }) => program === 'cd')) ||
      [...moved, ...part.files.flatMap(({ use, path }) => (use === 'read' ? path : []))].some(
        (path) => !session.rules.working(path),
      )
    );
  };
  return hidden || parts.some(mayRead) ? byGrant('ask', block) : undefined;
}
