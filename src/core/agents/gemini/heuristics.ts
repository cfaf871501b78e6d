// What Gemini CLI holds to be safe or dangerous. It reads a whole line as one command, so a
// later command's words count as arguments of the first.
import { wordSet } from '../../base/collections.ts';
import { contains, resolve } from '../../base/paths.ts';
import type { Context } from '../../model/agent.ts';
import { parseScript } from '../../shell/parse.ts';

const SAFE = wordSet('echo expr false id pwd seq tr true uname which whoami');
const SAFE_IN_PROJECT = wordSet(
  'cat cut grep head ls nl numfmt paste rev stat tac tail uniq wc base64 find',
);
const GIT_VALUE_FLAGS = wordSet(
  '-C -c --config-env --exec-path --git-dir --namespace --super-prefix --work-tree',
);
const GIT_READERS = wordSet('status log diff show');
/** The flags with which a git reader writes a file or runs a program. */
const GIT_ACTING_FLAG = /^--(output|exec)(=|$)|^--(ext-diff|textconv|paginate)$/;
/** The flags with which `git branch` only lists, besides `--format=…`. */
const LISTING_FLAGS = wordSet('--list -l --show-current -a --all -r --remotes -v -vv --verbose');
/** `rg` counts as safe only by its full path, in a folder of the system. */
const SYSTEM_RG = /^\/(usr\/)?(local\/)?bin\/rg$/;
/** A sed script that prints a line or a range of lines, such as `3,7p`. */
const PRINTS_LINES = /^\d+(,\d+)?p$/;
/** A path with a variable, a substitution or another user's home in it. */
const UNKNOWABLE_PATH = /[$`]|^~[^/]/;
/** By program, an argument with which it links, deletes, writes or runs something. */
const DANGEROUS_ARGUMENT = new Map([
  ['ln', /^(-(?!-).*s|--symbolic$)/],
  ['find', /^-(exec|execdir|ok|okdir|delete|fls|fprint[0f]?)$/],
  ['rg', /^(--pre|--hostname-bin)(=|$)|^(-z|--search-zip)$/],
  ['base64', /^(-o|--output(=|$))/],
  ['git', /^(-c|--config-env(=|$))/],
]);

const COMMENT = /#[^]*/;
const OPERATOR = /\|\||&&|[|&;()<>]/;
/** A run of plain characters, escaped ones, and text in double or single quotes. */
const WORD = /(?:[^\s|&;()<>"'\\]|\\[^]|"(?:[^"\\]|\\[^])*"|'[^']*')+/;
const TOKEN = new RegExp(`${COMMENT.source}|${OPERATOR.source}|${WORD.source}`, 'g');
/** Captures what stands in double quotes, in single quotes, or after a backslash. */
const QUOTED = /"((?:[^"\\]|\\[^])*)"|'([^']*)'|\\([^])/g;

const unquoted = (word: string): string =>
  word.replace(
    QUOTED,
    (_, double?: string, single?: string, escaped?: string) => double ?? single ?? escaped ?? '',
  );

/** Words without their quotes, and operators. */
const tokensOf = (line: string): string[] =>
  (line.match(TOKEN) ?? []).map((token) => (token.startsWith('#') ? '' : unquoted(token)));

/** Undefined for a subcommand that is neither safe nor dangerous. */
function gitOnlyReads(args: readonly string[]): boolean | undefined {
  const at = args.findIndex(
    (arg, index) => !arg.startsWith('-') && !GIT_VALUE_FLAGS.has(args[index - 1] ?? ''),
  );
  if (at < 0) return undefined;

  const [subcommand = '', ...rest] = args.slice(at);
  if (subcommand === 'branch') {
    return rest.every((arg) => LISTING_FLAGS.has(arg) || arg.startsWith('--format='));
  }
  if (GIT_READERS.has(subcommand)) return !rest.some((arg) => GIT_ACTING_FLAG.test(arg));
  return undefined;
}

function dangerous(tokens: readonly string[]): boolean {
  const [program = '', ...args] = tokens.slice(tokens.findIndex((token) => token !== 'sudo'));
  if (program === 'rm') return /^-(f|rf|fr)$/.test(args[0] ?? '');
  if (program === 'git' && gitOnlyReads(args) === false) return true;

  const pattern = DANGEROUS_ARGUMENT.get(program.endsWith('/rg') ? 'rg' : program);
  return args.some((arg) => pattern?.test(arg));
}

export const isDangerous = (line: string): boolean => dangerous(tokensOf(line));

/** Takes every argument for a path. A flag names one only after its `=`. */
function staysInProject(args: readonly string[], context: Context): boolean {
  return args.every((arg) => {
    const path = arg.startsWith('-') ? (/=(.*)/s.exec(arg)?.[1] ?? '.') : arg;
    return !UNKNOWABLE_PATH.test(path) && contains(context.folder, resolve(path, context));
  });
}

function safe(tokens: readonly string[], context: Context): boolean {
  if (dangerous(tokens)) return false;
  const [program = '', ...args] = tokens;
  const [flag = '', script = ''] = args;

  switch (program) {
    case 'bash':
    case 'zsh':
      return args.length === 2 && /^-l?c$/.test(flag) && isSafeScript(script, context);
    case 'git':
      return gitOnlyReads(args) === true;
    case 'sed': {
      const onlyPrints = args.length <= 3 && flag === '-n' && PRINTS_LINES.test(script);
      return onlyPrints && staysInProject(args, context);
    }
    case 'cd':
      return args.some((arg) => !arg.startsWith('-')) && staysInProject(args, context);
    default: {
      if (SAFE.has(program)) return true;
      const onlyReads = SAFE_IN_PROJECT.has(program) || SYSTEM_RG.test(program);
      return onlyReads && staysInProject(args, context);
    }
  }
}

const expands = (line: string): boolean =>
  parseScript(line).commands.some(({ words }) =>
    words.some(
      ({ variables, inner, glob, braces }) => variables.length + inner.length > 0 || glob || braces,
    ),
  );

const isSafeScript = (script: string, context: Context): boolean =>
  !/[()<>]/.test(script) && parseScript(script).commands.every(({ text }) => isSafe(text, context));

export const isSafe = (line: string, context: Context): boolean =>
  safe(tokensOf(line), context) && !expands(line);
