// What the entries of Cursor's lists match.
import { BoundedTest } from '../../matching/bounded.ts';
import { globTest } from '../../matching/glob.ts';
import { matchesWildcard } from '../../matching/wildcard.ts';
import { urlTargets } from '../../model/targets.ts';
import {
  type Meaning,
  type Syntax,
  firstWords,
  serverAndTool,
  wildcard,
} from '../clients/patterns.ts';

/** A program, a colon, and a pattern for its arguments. `npm run test:unit` is none. */
const PROGRAM_AND_ARGUMENTS = /^([^\s:]+):(.*)$/s;
/** It starts with a variable that may have any value. */
const ASSIGNS_ANYTHING = /^(\w+=\S* )*?\w+=\* /;
/** Captures the tool and what is in its brackets. */
const TOOL_CALL = /^(\w+)\((.+)\)$/s;

/** `git`, `git status`, `npm:install*` or `git status:*`. */
export const command: Syntax = (pattern) => {
  const [, program, rest] = PROGRAM_AND_ARGUMENTS.exec(pattern) ?? [];
  if (program) return wildcard(`${program} ${rest}`.trimEnd());
  return afterAssignments(pattern.replace(/:\*$/, ''));
};

/** Nothing says that the `*` in `MODE=* make` can stand for a whole other command. */
function afterAssignments(pattern: string): Meaning {
  if (!ASSIGNS_ANYTHING.test(pattern)) return firstWords(pattern);
  const words = pattern.split(' ');
  const test = (line: string): boolean => {
    const given = line.split(' ');
    return words.every((word, index) => matchesWildcard(word, given[index] ?? ''));
  };
  return { ...wildcard(`${pattern} *`), test: new BoundedTest(test, 0) };
}

export const host: Syntax = (pattern) => ({
  targets: urlTargets(pattern),
  test: new BoundedTest((name) => matchesWildcard(pattern.toLowerCase(), name), 0),
});

const path =
  (kind: 'read' | 'edit'): Syntax =>
  (pattern) => {
    const glob = pattern.replace(/^\.\//, '');
    return { targets: [{ kind, glob }], test: globTest(glob) };
  };

const CLI_TOOLS = new Map<string, Syntax>([
  ['Shell', command],
  ['Read', path('read')],
  ['Write', path('edit')],
  ['WebFetch', host],
  ['Mcp', serverAndTool],
]);

export const CLI_FORMS = [...CLI_TOOLS.keys()].map((tool) => `${tool}(…)`).join(', ');

/** Undefined for a form that the documentation does not have. */
export function cliRule(text: string): Meaning | undefined {
  const [, tool = '', pattern = ''] = TOOL_CALL.exec(text) ?? [];
  return CLI_TOOLS.get(tool)?.(pattern);
}
