// The two limits that Claude Code puts on the syntax of a command line: one for wildcard rules, and a narrower one for what needs no rule.
import { wordSet } from '../../base/collections.ts';
import type { Construct, Script, Word } from '../../shell/parse.ts';

const UNCHECKED: readonly [Construct, string][] = [
  ['group', 'a { } group'],
  ['function', 'a function'],
];
const KNOWN_VARIABLES = wordSet(
  '? HOME PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR BASH_VERSION',
);
const QUOTED = /\\[^\n]|'[^']*'|"(?:[^"\\]|\\[^])*"/g;

const unquoted = (line: string): string => line.replace(QUOTED, '_');
/** `"$(cat <<'EOF' … EOF)"`, which Claude Code takes for its text. */
export const isQuotedHeredoc = ({ text, inner }: Word): boolean =>
  inner.length === 1 && /^"\$\(cat <<-?\s*(['"]|\\)/.test(text);
/** A string with text of its own, which no expansion in it can turn into an option or a path. */
const isSentence = ({ text }: Word): boolean =>
  /^"[^`]*"$/.test(text) && /[^\s"]/.test(text.replace(/\$\([^]*?\)|\$[\w?]+/g, ''));

/** What keeps Claude Code from seeing the commands and files of a line. */
export function opaque(line: string, { broken, constructs, commands }: Script): string | undefined {
  if (broken) return 'a command that cannot be parsed';
  const construct = UNCHECKED.find(([each]) => constructs.has(each));
  if (construct) return construct[1];
  if (constructs.has('arithmetic') && /\(\([^)]*[A-Za-z_$]/.test(line)) return 'arithmetic';
  if (constructs.has('control') && /(^|[\s;&|])case\s/.test(unquoted(line))) {
    return 'a case statement';
  }
  if (line.includes('<<') && /(?<!<)<<-?\s*[A-Za-z]/.test(unquoted(line))) {
    return 'a here-document with an unquoted end marker';
  }
  if (/^[^\n]*<<-?\s*(['"])\w+\1[^\n]*\|/.test(line)) return 'a pipe after a here-document';
  if (
    commands.some(({ redirects }) =>
      redirects.some(({ operator, input }) => operator === '<<<' && input?.includes('$')),
    )
  ) {
    return 'a variable';
  }
  if (
    commands.some(
      ({ assignments, words }) =>
        words.length > 0 && assignments.some(({ text }) => /[$`]/.test(text)),
    )
  ) {
    return 'a variable';
  }
  const assigned = new Set(
    commands.flatMap(({ words, assignments }) =>
      words.length === 0 ? assignments.map(({ name }) => name) : [],
    ),
  );
  for (const word of commands.flatMap(({ words, redirects }) => [
    ...words,
    ...redirects.flatMap(({ file }) => file ?? []),
  ])) {
    const reason = opaqueWord(word, assigned);
    if (reason) return reason;
  }
  return undefined;
}

function opaqueWord(word: Word, assigned: ReadonlySet<string>): string | undefined {
  if (isQuotedHeredoc(word)) return undefined;
  if (word.inner.length > 0 && !isSentence(word)) return 'a substitution';
  const isKnown = (name: string): boolean =>
    name === 'HOME' || (isSentence(word) && (KNOWN_VARIABLES.has(name) || assigned.has(name)));
  if (word.variables.length > 0 && (word.text.includes('${') || !word.variables.every(isKnown))) {
    return 'a variable';
  }
  if (word.braces) return 'a brace expansion';
  if (/^[^"']*\\\s/.test(word.text)) return 'an escaped space';
  return /^(\$'|=\w)|\n\s*#/.test(word.text)
    ? 'a word that the shell may read in another way'
    : undefined;
}

/** Claude Code sees into these, but no allow rule covers them. */
export const detached = ({ constructs }: Script): string | undefined =>
  constructs.has('subshell')
    ? 'a subshell'
    : constructs.has('background')
      ? 'a background job'
      : undefined;

export const hasPipe = (line: string): boolean => /(?<![|>])\|(?!\|)/.test(unquoted(line));

/** Where an app answers the prompts, a command runs by default or by mode only in such a line: words, quotes, globs, `&& || ; |` and ordinary redirects. */
export function isPlain(line: string, { constructs, commands }: Script): boolean {
  return (
    constructs.size === 0 &&
    !/[^\t -~]|[{}]|(^|\s)[#~]|&>|<<|;$/.test(unquoted(line)) &&
    commands.every(
      ({ assignments, words }) =>
        assignments.length === 0 &&
        words[0]?.text !== '[' &&
        words.every(({ variables }) => variables.length === 0),
    )
  );
}
