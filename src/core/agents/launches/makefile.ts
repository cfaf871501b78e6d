// The launches in the recipes of a Makefile or a justfile.
import { launchesIn } from './commands.ts';
import type { Draft } from './draft.ts';

/** A line, with those that a backslash joins to it. */
const LINE = /(?:.*\\\r?\n)*.+/g;
const JOINT = /\\\r?\n\s*/g;
/** `NAME := value`, `NAME ?= value` and their like. Captures the name, a plus and the value. */
const ASSIGNMENT = /^(?:(?:export|override) +)*(\w+) *(?:(\+)|[:?]*)= *([^#]*)/;
const TARGET = /^@?([^\s:#=]+)[^:=]*:/;
/** `$(NAME)`, `${NAME}`, just's `{{NAME}}`, or `$$`. Captures the name. */
const REFERENCE = /\$\$|\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}/g;
/** The indent, and the signs by which make is told to be quiet or to go on. */
const RECIPE_START = /^\s+[@+-]*/;
/** What one expansion may come to. Variables that name each other can double it on every line. */
const MAX_LENGTH = 20_000;

export function makefileLaunches(text: string): Draft[] {
  const lines = [...text.matchAll(LINE)];
  const variables = variablesIn(lines.map(([line]) => line));

  let label = '';
  return lines.flatMap(({ 0: line, index: start }) => {
    if (!RECIPE_START.test(line)) {
      label = TARGET.exec(line)?.[1] ?? label;
      return [];
    }
    const script = expanded(line.replace(RECIPE_START, ''), variables);
    const span = { start, end: start + line.length };
    return launchesIn({ script, span, label, venue: 'host', variables }, text);
  });
}

function variablesIn(lines: readonly string[]): Map<string, string> {
  const variables = new Map<string, string>();
  for (const line of lines) {
    const [, name, appends, written = ''] = ASSIGNMENT.exec(line.replace(JOINT, ' ')) ?? [];
    if (name === undefined) continue;
    const value = expanded(written.trim().replace(/^"([^"]*)"$/, '$1'), variables);
    variables.set(name, appends ? `${variables.get(name) ?? ''} ${value}` : value);
  }
  return variables;
}

/** A name that the file does not set becomes a variable of the shell. */
function expanded(text: string, variables: ReadonlyMap<string, string>): string {
  const whole = text.replace(REFERENCE, (_, ofMake?: string, ofJust?: string) => {
    const name = ofMake ?? ofJust;
    return name === undefined ? '$' : (variables.get(name) ?? `\${${name}}`);
  });
  return whole.slice(0, MAX_LENGTH);
}
