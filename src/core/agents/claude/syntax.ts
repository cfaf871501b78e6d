// The two limits that Claude Code puts on the syntax of a command line: one for wildcard rules,
// and a narrower one for what needs no rule.
import { gather, wordSet } from '../../base/collections.ts';
import type { Script, SimpleCommand, Word } from '../../shell/parse.ts';

const KNOWN_VARIABLES = wordSet(
  '? HOME PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR BASH_VERSION',
);

/** An escaped character, or a string in single or double quotes. */
const QUOTED = /\\[^\n]|'[^']*'|"(?:[^"\\]|\\[^])*"/g;
/** `$(…)`, `$NAME` or `$?`. */
const EXPANSION = /\$\([^]*?\)|\$[\w?]+/g;
/** `((…))` with more than numbers in it. */
const ARITHMETIC_ON_NAME = /\(\([^)]*[A-Za-z_$]/;
const CASE_KEYWORD = /(^|[\s;&|])case\s/;
/** `<<EOF`, whose text the shell expands. */
const UNQUOTED_HEREDOC = /(?<!<)<<-?\s*[A-Za-z]/;
/** `<<'EOF' … |` in the first line. */
const PIPED_HEREDOC = /^[^\n]*<<-?\s*(['"])\w+\1[^\n]*\|/;
const ESCAPED_SPACE = /^[^"']*\\\s/;
/** `$'…'`, zsh's `=program`, or a line in the word that looks like a comment. */
const AMBIGUOUS_WORD = /^(\$'|=\w)|\n\s*#/;
/** A line needs one of these for an expansion, an escape or an ambiguous word. */
const MAY_HIDE_WORD = /[$`\\{\n]|[<>]\(|(^|[\s;&|()<>])=/;
/** A `|` that is no part of `||` or `>|`. */
const PIPE = /(?<![|>])\|(?!\|)/;
/** Other than printable ASCII, a brace, a leading `#` or `~`, `&>`, `<<`, or a last `;`. */
const NOT_PLAIN = /[^\t -~]|[{}]|(^|\s)[#~]|&>|<<|;$/;

const unquoted = (line: string): string => line.replace(QUOTED, '_');
/** `"$(cat <<'EOF' … EOF)"`, which Claude Code takes for its text. */
export const isQuotedHeredoc = ({ text, inner }: Word): boolean =>
  inner.length === 1 && /^"\$\(cat <<-?\s*(['"]|\\)/.test(text);
/** A string with text of its own, which no expansion in it can turn into an option or a path. */
const isSentence = ({ text }: Word): boolean =>
  /^"[^`]*"$/.test(text) && /[^\s"]/.test(text.replace(EXPANSION, ''));

/** The assignments that stand by themselves, and so last for the rest of the line. */
export const loneAssignments = (commands: Script['commands']): SimpleCommand['assignments'] =>
  gather(commands, ({ words, assignments }) => (words.length === 0 ? assignments : []));

/** What keeps Claude Code from seeing the commands and files of a line. */
export function opaque(line: string, script: Script): string | undefined {
  if (script.broken) return 'a command that cannot be parsed';
  return opaqueConstruct(line, script) ?? opaqueHeredoc(line) ?? opaqueCommands(line, script);
}

function opaqueConstruct(line: string, { constructs }: Script): string | undefined {
  if (constructs.has('group')) return 'a { } group';
  if (constructs.has('function')) return 'a function';
  if (constructs.has('arithmetic') && ARITHMETIC_ON_NAME.test(line)) return 'arithmetic';
  if (constructs.has('control') && CASE_KEYWORD.test(unquoted(line))) return 'a case statement';
  return undefined;
}

function opaqueHeredoc(line: string): string | undefined {
  if (!line.includes('<<')) return undefined;
  if (UNQUOTED_HEREDOC.test(unquoted(line))) return 'a here-document with an unquoted end marker';
  if (PIPED_HEREDOC.test(line)) return 'a pipe after a here-document';
  return undefined;
}

const expandsInput = ({ redirects }: SimpleCommand): boolean =>
  redirects.some(({ operator, input }) => operator === '<<<' && input?.includes('$'));

const expandsEnvironment = ({ assignments, words }: SimpleCommand): boolean =>
  words.length > 0 && assignments.some(({ text }) => /[$`]/.test(text));

function opaqueCommands(line: string, { commands }: Script): string | undefined {
  if (!MAY_HIDE_WORD.test(line)) return undefined;
  if (commands.some(expandsInput) || commands.some(expandsEnvironment)) return 'a variable';

  const assigned = new Set(loneAssignments(commands).map(({ name }) => name));
  for (const { words, redirects } of commands) {
    for (const word of [...words, ...redirects.map(({ file }) => file)]) {
      const reason = word && opaqueWord(word, assigned);
      if (reason) return reason;
    }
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
  if (ESCAPED_SPACE.test(word.text)) return 'an escaped space';
  if (AMBIGUOUS_WORD.test(word.text)) return 'a word that the shell may read in another way';
  return undefined;
}

/** Claude Code sees into these, but no allow rule covers them. */
export function detached({ constructs }: Script): string | undefined {
  if (constructs.has('subshell')) return 'a subshell';
  if (constructs.has('background')) return 'a background job';
  return undefined;
}

export const hasPipe = (line: string): boolean => PIPE.test(unquoted(line));

/**
 * Where an app answers the prompts, a command runs by default or by mode only in such a line:
 * words, quotes, globs, `&& || ; |` and ordinary redirects.
 */
export function isPlain(line: string, { constructs, commands }: Script): boolean {
  if (constructs.size > 0 || NOT_PLAIN.test(unquoted(line))) return false;
  return commands.every(
    ({ assignments, words }) =>
      assignments.length === 0 &&
      words[0]?.text !== '[' &&
      words.every(({ variables }) => variables.length === 0),
  );
}
