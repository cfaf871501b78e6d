// What Copilot CLI sees in one command. It compares words as they are written, quotes and all.
import { wordSet } from '../../base/collections.ts';
import type { SimpleCommand } from '../../shell/parse.ts';

/** Programs whose first word is part of their identifier. */
export const TWO_WORD_PROGRAMS = wordSet(
  'git gh glab npm npx pnpm yarn pip cargo go dotnet mvn gradle poetry',
);

const READ_ONLY =
  wordSet(`ls cat head tail wc grep rg find sort uniq cut tr diff pwd cd echo which whoami date uname stat file du df ps basename dirname realpath readlink
  true false printenv hostname id nl type uptime`);
const READ_ONLY_LINES = [
  /^git (status|log|diff|show|blame|rev-parse|ls-files|ls-remote|grep|describe|shortlog|branch|tag|remote get-url)( |$)|^git( remote( -v)?)?$/,
  /^gh ((pr|issue|run|repo|release|workflow) (view|list)|(pr|issue|auth) status|pr (diff|checks)|search)( |$)/,
  /^sed -n [\d,]+p( |$)/,
];
const NOT_READ_ONLY =
  /^find .*-(delete|exec|execdir|ok|okdir|fprint\w*|fls)\b|^rg .*--pre\b|^sort (.* )?(-o|--output)|^date (.* )?(-s|--set)/;
const FETCHERS = wordSet('curl wget');

export interface Seen {
  program: string;
  identifier: string;
  readOnly: boolean;
  paths: string[];
  urls: string[];
}

/** `timed` tells that `time` stands before it, which counts as the program. */
export function see({ words, assignments, redirects, text }: SimpleCommand, timed: boolean): Seen {
  const shown = words.filter(({ value }, index) => !(index === 1 && value === '--no-pager'));
  const [program = text, next = ''] = timed ? ['time'] : shown.map((word) => word.text);
  const args = shown.slice(1).map(({ value }) => value);
  const line = [program, ...args].join(' ');
  const isListed =
    READ_ONLY.has(program) ||
    READ_ONLY_LINES.some((pattern) =>
      pattern.test([program, next, ...args.slice(1)].join(' ').trimEnd()),
    );
  return {
    program,
    identifier:
      TWO_WORD_PROGRAMS.has(program) && /^[^-"']/.test(next) ? `${program} ${next}` : program,
    readOnly:
      words.length === 0
        ? assignments.length === 0
        : isListed && !NOT_READ_ONLY.test(line) && words.every(({ inner }) => inner.length === 0),
    // It does not expand `~`, and so takes `~/x` for a path in the project.
    paths: [
      ...(program === 'echo' ? [] : args),
      ...redirects.flatMap(({ file }) => file?.value ?? []),
    ].filter((path) => /^(\/|\.\.(\/|$)|\$HOME\b|[A-Za-z]:[\\/])/.test(path)),
    urls: FETCHERS.has(program)
      ? args.flatMap((arg) => /https?:\/\/[^\s"']+/.exec(arg)?.[0] ?? [])
      : [],
  };
}
