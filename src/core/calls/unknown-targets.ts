// A write to a file whose name the shell computes, as in `> "$1"` or `while read f`, may go to any
// file that the rest of the line names.
import { type Place, basename } from '../base/paths.ts';
import { argumentUses, locate } from '../shell/file-uses.ts';
import type { Invocation } from '../shell/invocations.ts';
import type { Write } from './call.ts';
import { named } from './code-writes.ts';

/** A last name that is one variable, or the end of a command's output. */
const COMPUTED_NAME = /^\$(\w+|@|\{[^}]*\})$|[)`]$/;

export const isComputed = ({ path }: Write): boolean =>
  COMPUTED_NAME.test(basename(path)) && !path.includes('mktemp');

export function namedElsewhere(
  writer: Invocation,
  line: readonly Invocation[],
  place: Place,
): Write[] {
  return line
    .filter((other) => other !== writer && other.program !== 'git')
    .flatMap((other) => named(wordsOfUnknownUse(other)))
    .map((write) => ({ ...write, path: locate(write.path, writer, place), byShell: true }));
}

function wordsOfUnknownUse(invocation: Invocation): string[] {
  const { program, operands, input = '' } = invocation;
  if (argumentUses(program, invocation).length > 0) return [];
  return program === 'read' ? input.split('\n') : operands;
}
