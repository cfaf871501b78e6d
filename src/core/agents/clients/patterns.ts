// The ways in which clients spell the commands and tools that a rule is about.
import { BoundedTest, boundedRegex } from '../../matching/bounded.ts';
import { regexShapes } from '../../matching/regex-shapes.ts';
import { matchesWildcard, piecesOf } from '../../matching/wildcard.ts';
import type { RuleGrant, Target } from '../../model/grant.ts';
import { everything, prefixTargets, shellTargets } from '../../model/targets.ts';

/** A rule matches its targets, unless it has a test, which then decides for their kind. */
export type Meaning = Pick<RuleGrant, 'test' | 'inexact' | 'dead'> & { targets: Target[] };
export type Syntax = (pattern: string) => Meaning;

/** A regex that matches every command: `.*` or `.+` with or without anchors, or a lone anchor. */
const ANY_COMMAND = /^(\^?\.[*+]\$?|\^)$/;
/** A regex that starts with `(?i)`, as Rust lets it. */
const INLINE_ANY_CASE = /^\(\?i\)/;

export const anyCommand = (): Meaning => ({ targets: everything.shell });

/** Any command that starts with this text, in any case, even in the middle of a word. */
export const textPrefix: Syntax = (pattern) => {
  if (pattern === '*') return anyCommand();
  if (pattern.trim() === '') return { targets: [], dead: 'an empty entry matches nothing' };
  if (pattern.endsWith('*')) {
    return { targets: [], dead: 'an entry is a plain prefix, in which * is a literal character' };
  }
  const start = pattern.toLowerCase();
  return {
    targets: [...prefixTargets(pattern.trimEnd()), ...shellTargets([pattern, ''])],
    test: new BoundedTest((command) => command.toLowerCase().startsWith(start), 0),
  };
};

/** The whole command, with `*` for any text. `git *` also matches `git` by itself. */
export const wildcard: Syntax = (pattern) => {
  const bare = pattern.endsWith(' *') ? [piecesOf(pattern.slice(0, -2))] : [];
  return { targets: shellTargets(piecesOf(pattern), ...bare) };
};

/** These first words with any arguments, or else a wildcard. */
export const firstWords: Syntax = (pattern) =>
  pattern.includes('*') ? wildcard(pattern) : { targets: prefixTargets(pattern.trim()) };

export const substring: Syntax = (pattern) => ({ targets: shellTargets(['', pattern, '']) });

export const regexAnywhere = (pattern: string, isCaseSensitive: boolean): Meaning =>
  regexMeaning(pattern, isCaseSensitive, (body) => body);

export const wholeRegex: Syntax = (pattern) =>
  regexMeaning(pattern, true, (body) => `^(?:${body})$`);

function regexMeaning(
  pattern: string,
  isCaseSensitive: boolean,
  anchored: (body: string) => string,
): Meaning {
  const body = pattern.replace(INLINE_ANY_CASE, '').replace(/^\\A/, '^').replace(/\\z$/, '$');
  if (ANY_COMMAND.test(body)) return anyCommand();

  // Throws for what is no regex here.
  const regex = new RegExp(
    anchored(body),
    isCaseSensitive && !INLINE_ANY_CASE.test(pattern) ? '' : 'i',
  );
  return { targets: shellTargets(...regexShapes(regex)), test: boundedRegex(regex), inexact: true };
}

/** `server:tool`, with `*` in either. */
export function serverAndTool(pattern: string): Meaning {
  const colon = pattern.indexOf(':');
  if (colon < 0) return { targets: [], dead: 'an entry must have the form server:tool' };

  const lower = pattern.toLowerCase();
  const pieces = piecesOf(pattern.slice(colon + 1));
  return {
    targets: [{ kind: 'mcp', server: pattern.slice(0, colon), pieces }],
    test: new BoundedTest((name) => matchesWildcard(lower, name.toLowerCase()), 0),
  };
}
