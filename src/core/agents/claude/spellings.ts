// The forms of a command that Claude Code holds against its rules.
import { wordSet } from '../../collections.ts';
import { basename } from '../../paths.ts';
import type { SimpleCommand, Word } from '../../shell/parse.ts';
import { findWrapped } from '../../shell/wrappers.ts';

const SAFE_VARIABLES = wordSet(`NODE_ENV CI TZ LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME CHARSET TERM COLORTERM NO_COLOR FORCE_COLOR RUST_LOG RUST_BACKTRACE GOOS GOARCH
  GOEXPERIMENT GO111MODULE CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTEST_DEBUG LS_COLORS GREP_COLORS TIME_STYLE`);
const ALLOW_SEES_THROUGH = wordSet('timeout time nice nohup stdbuf command');
const DENY_SEES_THROUGH = wordSet('timeout time nice nohup stdbuf command env sudo xargs exec watch setsid ionice');

function inner(words: readonly Word[], wrappers: ReadonlySet<string>): Word[] | undefined {
  const [program = '', ...args] = words.map(({ value }) => value);
  const found = wrappers.has(program) ? findWrapped(program, args) : undefined;
  return found && found.start < args.length ? words.slice(found.start + 1) : undefined;
}

/** The command without the wrappers that change nothing. */
export function unwrapped(words: readonly Word[]): readonly Word[] {
  const next = inner(words, ALLOW_SEES_THROUGH);
  return next ? unwrapped(next) : words;
}

export const hasUnsafeVariable = ({ assignments }: SimpleCommand): boolean => assignments.some(({ name }) => !SAFE_VARIABLES.has(name));

export function allowSpellings(command: SimpleCommand): string[] {
  const spell = (words: readonly Word[]): string => words.map((word, index) => (index === 0 ? word.value : word.text)).join(' ');
  const unsafeFrom = command.assignments.findIndex(({ name }) => !SAFE_VARIABLES.has(name));
  if (unsafeFrom >= 0) return [command.text, [...command.assignments.slice(unsafeFrom).map(({ text }) => text), spell(command.words)].join(' ')];
  const core = unwrapped(command.words);
  const afterXargs = core[0]?.value === 'xargs' && !core[1]?.value.startsWith('-') ? [spell(core.slice(1))] : [];
  return [...new Set([command.text, spell(command.words), spell(core), ...afterXargs])];
}

export function guardSpellings(command: SimpleCommand): string[] {
  const spellings = [command.text];
  for (let words: readonly Word[] | undefined = command.words; words; words = inner(words, DENY_SEES_THROUGH)) {
    const [program = '', ...args] = words.map(({ value }) => value);
    spellings.push(words.map(({ text }) => text).join(' '), [program, ...args].join(' '), [basename(program), ...args].join(' '));
  }
  return [...new Set(spellings)];
}

/** The whole line as written, and with single spaces around its operators. */
export const lineSpellings = (line: string): string[] => [...new Set([line, line.replace(/\s+/g, ' ').replace(/ ?(\|\||&&|\|) ?/g, ' $1 ')])];
