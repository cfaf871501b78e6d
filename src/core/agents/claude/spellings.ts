// The forms of a command that Claude Code holds against its rules.
import { unique, wordSet } from '../../base/collections.ts';
import { basename } from '../../base/paths.ts';
import type { Script, SimpleCommand, Word } from '../../shell/parse.ts';
import { findWrapped } from '../../shell/wrappers.ts';
import { loneAssignments } from './syntax.ts';

const SAFE_VARIABLES = wordSet(`
    NODE_ENV CI TZ LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME CHARSET TERM COLORTERM NO_COLOR
    FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLUMNS LINES RUST_LOG RUST_BACKTRACE GOOS GOARCH
    GOEXPERIMENT GO111MODULE CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE
    PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTEST_DEBUG LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS
    GCC_COLORS TIME_STYLE BLOCK_SIZE BLOCKSIZE DEBIAN_FRONTEND GIT_TERMINAL_PROMPT
    ANTHROPIC_API_KEY`);
const HARMLESS = 'timeout time nice nohup stdbuf command builtin noglob';
const ALLOW_SEES_THROUGH = wordSet(HARMLESS);
const FILES_SEEN_THROUGH = wordSet(`${HARMLESS} env`);
const READ_ONLY_THROUGH = wordSet('timeout command builtin');
const DENY_SEES_THROUGH = wordSet(
  `${HARMLESS} env sudo doas pkexec xargs exec watch setsid ionice flock taskset strace ltrace`,
);
/** An option of xargs, or a program whose files it would hide. */
const NOT_AFTER_XARGS = /^(-|(rm|rmdir|cp|mv|mkdir|touch|tee|sed|cat|ls|find)$)/;

function inner(words: readonly Word[], wrappers: ReadonlySet<string>): Word[] | undefined {
  const program = words[0]?.value ?? '';
  if (!wrappers.has(program)) return undefined;
  const args = words.slice(1).map(({ value }) => value);
  const start = /^(noglob|[sl]trace)$/.test(program)
    ? args.findIndex((arg) => !arg.startsWith('-'))
    : findWrapped(program, args)?.start;
  return start !== undefined && start >= 0 && start < args.length
    ? words.slice(start + 1)
    : undefined;
}

const through =
  (wrappers: ReadonlySet<string>) =>
  (words: readonly Word[]): readonly Word[] => {
    let core = words;
    for (let next = inner(core, wrappers); next; next = inner(core, wrappers)) core = next;
    return core;
  };

/** The command without the wrappers that change nothing. */
export const unwrapped = through(ALLOW_SEES_THROUGH);
export const withoutEnv = through(FILES_SEEN_THROUGH);
export const withoutTimeout = through(READ_ONLY_THROUGH);

interface Spelling {
  text: string;
  /** The rules that it is held against. Exact rules do not forgive extra spaces, or `xargs`. */
  reach: 'wildcard' | 'all';
}

/** An assignment whose value needs no shell to be read. */
const PLAIN_VALUE = /=[\w./:-]+$/;

/** The program loses its quotes, and the arguments keep theirs. */
const spell = (words: readonly Word[]): string =>
  words.map((word, index) => (index === 0 ? word.value : word.text)).join(' ');

export function allowSpellings(command: SimpleCommand, line: string): Spelling[] {
  const spellings: Spelling[] = [{ text: command.text, reach: 'all' }];
  // The parser takes a leading `time` for syntax.
  const timed = `time ${command.text}`;
  if (line.includes('time ') && line.includes(timed)) spellings.push({ text: timed, reach: 'all' });

  const reach = /\s\s/.test(command.text) ? 'wildcard' : 'all';
  const kept = keptAssignments(command);
  const core = unwrapped(command.words);
  const bare = [...kept, spell(command.words)].join(' ');
  if (bare !== command.text) spellings.push({ text: bare, reach });
  if (kept.length > 0) return spellings;

  const innermost = core === command.words ? bare : spell(core);
  if (innermost !== command.text && innermost !== bare) spellings.push({ text: innermost, reach });
  if (core[0]?.value === 'xargs' && !NOT_AFTER_XARGS.test(core[1]?.value ?? '-')) {
    spellings.push({ text: spell(core.slice(1)), reach: 'wildcard' });
  }
  return spellings;
}

/** Claude Code drops the assignments before a command, up to the first that is not safe. */
function keptAssignments({ assignments }: SimpleCommand): string[] {
  const firstUnsafe = assignments.findIndex(
    ({ name, text }) => !SAFE_VARIABLES.has(name) || !PLAIN_VALUE.test(text),
  );
  return firstUnsafe < 0 ? [] : assignments.slice(firstUnsafe).map(({ text }) => text);
}

export function guardSpellings(command: SimpleCommand, script: Script): string[] {
  const expanded = command.words.map((word) => withVariables(word, script));
  const spellings = [command.text, expanded.join(' ')];

  let words: readonly Word[] | undefined = command.words;
  while (words) {
    const values = words.map(({ value }) => value);
    const program = values[0] ?? '';
    const unquoted = values.join(' ');
    spellings.push(
      words.map(({ text }) => text).join(' '),
      unquoted,
      basename(program) + unquoted.slice(program.length),
    );
    if (program === 'env' && values[1] === '-S') spellings.push(values.slice(2).join(' '));
    words = inner(words, DENY_SEES_THROUGH);
  }
  return unique(spellings);
}

/** Fills in the variables that the line itself sets, as in `G=git; $G push`. */
function withVariables({ value, variables }: Word, { commands }: Script): string {
  if (variables.length === 0) return value;
  const assigned = loneAssignments(commands);
  return value.replace(
    /\$(\w+)/g,
    (text, name: string) => assigned.findLast((each) => each.name === name)?.value ?? text,
  );
}

/** The whole line as written, and with single spaces around its operators. */
export const lineSpellings = (line: string): string[] => [
  ...new Set([line, line.replace(/\s+/g, ' ').replace(/ ?(\|\||&&|\|) ?/g, ' $1 ')]),
];
