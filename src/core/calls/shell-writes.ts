// The files that a command line changes, with their new text where the line itself shows it.
import type { Place } from '../base/paths.ts';
import { argumentsOf, hasFlag } from '../shell/arguments.ts';
import { argumentUses, locate } from '../shell/file-uses.ts';
import type { Invocation } from '../shell/invocations.ts';
import { writes } from '../shell/parse.ts';
import type { Write } from './call.ts';
import { foundBy } from './found-paths.ts';
import { outputOf } from './printed-text.ts';
import { byProgram } from './program-writes.ts';
import { gone, unchanged, unseen } from './write-effects.ts';

/** In `find -exec`, it stands for each file that is found. */
const FOUND_FILE = '{}';

export function writesOf(asWritten: Invocation, place: Place): Write[] {
  const invocation = withPipedArguments(asWritten);
  const { wrapper } = invocation;
  const found = wrapper?.program === 'find' ? foundBy(wrapper) : [FOUND_FILE];
  const asSpelt = [
    ...throughArguments(invocation),
    ...throughRedirects(invocation),
    ...byProgram(invocation),
  ];

  return asSpelt.flatMap((write) => {
    const paths = write.path === FOUND_FILE ? found : [write.path];
    return paths.map((path) => ({
      ...write,
      path: locate(path.replaceAll('\\', '/'), invocation, place),
      byShell: true,
    }));
  });
}

/** `xargs` adds the names that the command before it prints. */
function withPipedArguments(invocation: Invocation): Invocation {
  const { program, wrapper } = invocation;
  const [feeder, ...filters] = wrapper?.program === 'xargs' ? wrapper.feeders : [];
  if (!feeder || filters.length > 0) return invocation;

  const names = namesPrintedBy(feeder);
  const words = invocation.words.includes(FOUND_FILE)
    ? invocation.words.flatMap((word) => (word === FOUND_FILE ? names : word))
    : [...invocation.words, ...names];
  return { ...invocation, words, ...argumentsOf(program, words) };
}

function namesPrintedBy(invocation: Invocation): string[] {
  if (invocation.program === 'find') return foundBy(invocation);
  return /^(echo|printf|ls)$/.test(invocation.program) ? invocation.operands : [];
}

function throughArguments(invocation: Invocation): Write[] {
  const { program } = invocation;
  if (program === 'mkdir') return [];

  return argumentUses(program, invocation).flatMap(({ path, use }) => {
    if (use === 'read') return [];
    if (use === 'delete') return gone([path]);
    if (program === 'touch') return unchanged([path]);
    if (program === 'sed') return { path, apply: () => undefined, sed: invocation };
    if (program === 'tee') {
      return printedTo(path, invocation, hasFlag(invocation, '-a', '--append'));
    }
    return unseen([path]);
  });
}

function throughRedirects(invocation: Invocation): Write[] {
  const files = invocation.redirects.flatMap((redirect) => {
    const { file, operator } = redirect;
    if (!file || !writes(redirect) || file.value === '/dev/null') return [];
    return { path: file.value, appends: operator.endsWith('>>') };
  });

  // With several files, we cannot tell which of them gets the output.
  if (files.length > 1) return unseen(files.map(({ path }) => path));
  return files.map(({ path, appends }) => printedTo(path, invocation, appends));
}

function printedTo(path: string, invocation: Invocation, appends: boolean): Write {
  const output = outputOf(invocation);
  if (output === undefined) return { path, apply: () => undefined };
  if (appends) return { path, apply: (old) => `${old}${output}\n` };
  return { path, apply: () => `${output}\n` };
}
