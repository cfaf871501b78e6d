// What Copilot CLI sees in one command. It compares words as they are written, quotes and all.
import { wordSet } from '../../base/collections.ts';
import type { SimpleCommand } from '../../shell/parse.ts';

/** Programs whose first word is part of their identifier. */
export const TWO_WORD_PROGRAMS = wordSet(
  'git gh glab npm npx pnpm yarn pip cargo go dotnet mvn gradle poetry',
);

const READ_ONLY = wordSet(`
    ls cat head tail wc grep rg find sort uniq cut tr diff pwd cd echo which whoami date uname
    stat file du df ps basename dirname realpath readlink true false printenv hostname id nl
    type uptime`);
/** The subcommands of git and gh that only show, and sed printing lines by number. */
const READ_ONLY_LINES = [
  /^git (status|log|diff|show|blame|rev-parse|ls-files|ls-remote|grep|describe|shortlog|branch|tag|remote get-url)( |$)|^git( remote( -v)?)?$/,
  /^gh ((pr|issue|run|repo|release|workflow) (view|list)|(pr|issue|auth) status|pr (diff|checks)|search)( |$)/,
  /^sed -n [\d,]+p( |$)/,
];
/** Options with which a listed program writes or runs something. */
const NOT_READ_ONLY =
  /^find .*-(delete|exec|execdir|ok|okdir|fprint\w*|fls)\b|^rg .*--pre\b|^sort (.* )?(-o|--output)|^date (.* )?(-s|--set)/;
const FETCHERS = wordSet('curl wget');

/** A path from the root, a drive, `..` or `$HOME`. `~` is not expanded, and so stays inside. */
const MAY_LEAVE_PROJECT = /^(\/|\.\.(\/|$)|\$HOME\b|[A-Za-z]:[\\/])/;
const WEB_ADDRESS = /https?:\/\/[^\s"']+/;

export interface Seen {
  program: string;
  identifier: string;
  readOnly: boolean;
  paths: string[];
  urls: string[];
}

/** `timed` tells that `time` stands before it, which counts as the program. */
export function see(command: SimpleCommand, timed: boolean): Seen {
  const shown = command.words.filter(({ value }, index) => index !== 1 || value !== '--no-pager');
  const [program = command.text, next = ''] = timed ? ['time'] : shown.map(({ text }) => text);
  const args = shown.slice(1).map(({ value }) => value);
  const hasSubcommand = TWO_WORD_PROGRAMS.has(program) && /^[^-"']/.test(next);
  return {
    program,
    identifier: hasSubcommand ? `${program} ${next}` : program,
    readOnly: isReadOnly(command, program, next, args),
    paths: pathsIn(command, program, args),
    urls: FETCHERS.has(program) ? args.flatMap((arg) => WEB_ADDRESS.exec(arg)?.[0] ?? []) : [],
  };
}

/** `next` is the first argument as it is written, so a quoted subcommand is not listed. */
function isReadOnly(
  { words, assignments }: SimpleCommand,
  program: string,
  next: string,
  args: readonly string[],
): boolean {
  if (words.length === 0) return assignments.length === 0;
  if (words.some(({ inner }) => inner.length > 0)) return false;
  if (NOT_READ_ONLY.test([program, ...args].join(' '))) return false;
  if (READ_ONLY.has(program)) return true;

  const line = [program, next, ...args.slice(1)].join(' ').trimEnd();
  return READ_ONLY_LINES.some((pattern) => pattern.test(line));
}

function pathsIn({ redirects }: SimpleCommand, program: string, args: string[]): string[] {
  const named = program === 'echo' ? [] : args;
  const redirected = redirects.flatMap(({ file }) => file?.value ?? []);
  return [...named, ...redirected].filter((path) => MAY_LEAVE_PROJECT.test(path));
}
