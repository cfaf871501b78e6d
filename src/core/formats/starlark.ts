// The part of Starlark that rules files use: calls, variables, lists, `+`, f-strings, `for`,
// comprehensions and `def`. The result is `{ calls: [{ function, …arguments by name }] }`.
import type { Steps } from '../base/steps.ts';
import { type Attempt, pastLimit } from './limits.ts';
import { Compiler } from './starlark/compiler.ts';
import { Cursor } from './starlark/cursor.ts';
import { StarlarkError, TooDeep } from './starlark/error.ts';
import { type Builtins, Runtime, type Variables } from './starlark/runtime.ts';
import { tokenize } from './starlark/tokens.ts';
import { type Fault, Node } from './tree.ts';

const MAX_LENGTH = 1_000_000;

export function* parseStarlark(text: string, builtins: Builtins): Steps<Attempt> {
  if (text.length > MAX_LENGTH) return pastLimit('the file', MAX_LENGTH, 'characters');

  const root = new Node('object', { start: 0, end: text.length });
  const calls = root.set('calls', root.span, new Node('array', root.span));
  try {
    yield* run(text, new Runtime(builtins, calls));
    return { root };
  } catch (error) {
    if (!(error instanceof StarlarkError)) throw error;
    const fault: Fault = { span: error.span, message: error.message };
    if (error instanceof TooDeep) fault.cause = 'too-deep';
    return { root, fault, unsupported: error.unsupported };
  }
}

/** Runs each statement as soon as it is read, so that the rules above an error are still listed. */
function* run(text: string, runtime: Runtime): Steps<void> {
  const cursor = new Cursor(yield* tokenize(text));
  const compiler = new Compiler(cursor, runtime);
  const variables: Variables = new Map();
  while (cursor.next.type !== 'end') {
    const statement = compiler.statement();
    statement(variables);
    yield;
  }
}
