// The forms of a command that Claude Code holds against its rules.
import { wordSet } from '../../base/collections.ts';
import { basename } from '../../base/paths.ts';
import type { Script, SimpleCommand, Word } from '../../shell/parse.ts';
import { findWrapped } from '../../shell/wrappers.ts';

const SAFE_VARIABLES =
  wordSet(`NODE_ENV CI TZ LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME CHARSET TERM COLORTERM NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLUMNS LINES
  RUST_LOG RUST_BACKTRACE GOOS GOARCH GOEXPERIMENT GO111MODULE CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTEST_DEBUG
  LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS GCC_COLORS TIME_STYLE BLOCK_SIZE BLOCKSIZE DEBIAN_FRONTEND GIT_TERMINAL_PROMPT ANTHROPIC_API_KEY`);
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
  const [program = '', ...args] = words.map(({ value }) => value);
  if (!wrappers.has(program)) return undefined;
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

/** `reach` tells which rules a spelling is held against. Exact rules do not forgive extra spaces, or `xargs`. */
export function allowSpellings(
  command: SimpleCommand,
  line: string,
): { text: string; reach: 'wildcard' | 'all' }[] {
  const spell = (words: readonly Word[]): string =>
    words.map((word, index) => (index === 0 ? word.value : word.text)).join(' ');
  const unsafeFrom = command.assignments.findIndex(
    ({ name, text }) => !SAFE_VARIABLES.has(name) || !/=[\w./:-]+$/.test(text),
  );
  const core = unwrapped(command.words);
  const bare =
    unsafeFrom >= 0
      ? [
          [
            ...command.assignments.slice(unsafeFrom).map(({ text }) => text),
            spell(command.words),
          ].join(' '),
        ]
      : [spell(command.words), spell(core)];
  const afterXargs =
    unsafeFrom < 0 && core[0]?.value === 'xargs' && !NOT_AFTER_XARGS.test(core[1]?.value ?? '-')
      ? [spell(core.slice(1))]
      : [];
  // The parser takes a leading `time` for syntax.
  const timed = line.includes(`time ${command.text}`) ? [`time ${command.text}`] : [];
  const reach = /\s\s/.test(command.text) ? 'wildcard' : 'all';
  return [
    ...[command.text, ...timed].map((text) => ({ text, reach: 'all' as const })),
    ...[...new Set(bare)]
      .filter((text) => text !== command.text)
      .map((text) => ({ text, reach }) as const),
    ...afterXargs.map((text) => ({ text, reach: 'wildcard' as const })),
  ];
}

/** `script` gives the variables that the line itself sets, as in `G=git; $G push`. */
export function guardSpellings(command: SimpleCommand, script: Script): string[] {
  const valueOf = (name: string): string | undefined =>
    script.commands
      .flatMap(({ words, assignments }) => (words.length > 0 ? [] : assignments))
      .findLast((each) => each.name === name)?.value;
  const spellings = [
    command.text,
    command.words
      .map(({ value, variables }) =>
        variables.length > 0
          ? value.replace(/\$(\w+)/g, (text, name: string) => valueOf(name) ?? text)
          : value,
      )
      .join(' '),
  ];
  for (
    let words: readonly Word[] | undefined = command.words;
    words;
    words = inner(words, DENY_SEES_THROUGH)
  ) {
    const [program = '', ...args] = words.map(({ value }) => value);
    spellings.push(
      words.map(({ text }) => text).join(' '),
      [program, ...args].join(' '),
      [basename(program), ...args].join(' '),
    );
    if (program === 'env' && args[0] === '-S') spellings.push(args.slice(1).join(' '));
  }
  return [...new Set(spellings)];
}

/** The whole line as written, and with single spaces around its operators. */
export const lineSpellings = (line: string): string[] => [
  ...new Set([line, line.replace(/\s+/g, ' ').replace(/ ?(\|\||&&|\|) ?/g, ' $1 ')]),
];
