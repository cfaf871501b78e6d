// The variables that a command line sets. Each change makes a new table, so that an invocation
// keeps the values that it was started with.
import { wordSet } from '../base/collections.ts';
import { firstOperand, hasFlag } from './arguments.ts';
import { type Variables, expandWord, fillIn } from './expansion.ts';
import type { Invocation } from './invocations.ts';
import type { Loop, SimpleCommand, Word } from './parse.ts';
import { SHELLS } from './programs.ts';
import { valueFlagsOf } from './value-flags.ts';

const DECLARES = wordSet('export declare typeset local readonly');
const FORGETS = wordSet('read unset');
/** `NAME=value`. Captures both. */
const ASSIGNMENT = /^(\w+)=(.*)$/s;

/** With no value, the variable is unknown. */
export function withVariable(variables: Variables, name: string, value?: string): Variables {
  const changed = new Map(variables);
  if (value === undefined) changed.delete(name);
  else changed.set(name, value);
  return changed;
}

export function withAssignments(
  variables: Variables,
  assignments: SimpleCommand['assignments'],
): Variables {
  let result = variables;
  for (const { name, value, text } of assignments) {
    const before = text.startsWith(`${name}+=`) ? (result.get(name) ?? `\${${name}}`) : '';
    result = withVariable(result, name, appended(before, fillIn(value, result)));
  }
  return result;
}

/** `list+=(item)` adds to an array, which is kept as it would be written. */
function appended(before: string, value: string): string {
  const areArrays = before.startsWith('(') && value.startsWith('(');
  return areArrays ? `${before.slice(0, -1)} ${value.slice(1)}` : before + value;
}

/** For the `NAME=value` among the arguments of `export` or `env`. */
export function withAssigningWords(variables: Variables, words: readonly Word[]): Variables {
  const assignments = words.flatMap(({ value: text }) => {
    const [, name, value = ''] = ASSIGNMENT.exec(text) ?? [];
    return name === undefined ? [] : { name, value, text };
  });
  return withAssignments(variables, assignments);
}

/** The shell's own variables once a command has run. */
export function variablesAfter(variables: Variables, command: SimpleCommand): Variables {
  const { words, assignments } = command;
  const program = words[0]?.value;
  // Assignments before a program hold for that program only.
  if (program === undefined) return withAssignments(variables, assignments);
  if (DECLARES.has(program)) return withAssigningWords(variables, words);
  if (!FORGETS.has(program)) return variables;
  return words.reduce((rest, { value }) => withVariable(rest, value), variables);
}

/** What a script starts with. In `sh -c SCRIPT NAME ARGUMENT…` that includes `$1` and `$@`. */
export function variablesOfScript(invocation: Invocation): Variables {
  const { program, words, variables } = invocation;
  if (!SHELLS.has(program) || !hasFlag(invocation, '-c')) return variables;

  const given = words.slice(firstOperand(words, valueFlagsOf(program)) + 1);
  // `find` and `xargs` add arguments that the line does not show.
  if (given.length === 0 || given.includes('{}')) return variables;
  const numbered = given.map((value, index): [string, string] => [String(index), value]);
  const all: [string, string][] = given.length > 1 ? [['@', given.slice(1).join(' ')]] : [];
  return new Map([...variables, ...numbered, ...all]);
}

/** The loop's variable in each round: undefined where a command's output fills it. */
export function roundsOf({ words }: Loop, variables: Variables): (string | undefined)[] {
  const values = words
    .flatMap((word) => expandWord(word, variables))
    .map(({ value, inner }) => (inner.length > 0 ? undefined : value));
  return values.length > 0 ? [...new Set(values)] : [undefined];
}
