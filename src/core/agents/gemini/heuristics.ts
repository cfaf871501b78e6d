// What Gemini CLI holds to be safe or dangerous. It reads a whole line as one command, so a later command's words count as arguments of the first.
import { wordSet } from '../../base/collections.ts';
import { contains, resolve } from '../../base/paths.ts';
import type { Context } from '../../model/agent.ts';
import { parseScript } from '../../shell/parse.ts';

const SAFE = wordSet('echo expr false id pwd seq tr true uname which whoami');
const SAFE_IN_PROJECT = wordSet(
  'cat cd cut grep head ls nl numfmt paste rev stat tac tail uniq wc base64 find',
);
const GIT_VALUE_FLAGS = wordSet(
  '-C -c --config-env --exec-path --git-dir --namespace --super-prefix --work-tree',
);
const LISTING_FLAG =
  /^(--list|-l|--show-current|-a|--all|-r|--remotes|-vv?|--verbose|--format=.*)$/s;
const DANGEROUS_ARGUMENT = new Map([
  ['ln', /^(-(?!-).*s|--symbolic$)/],
  ['find', /^-(exec|execdir|ok|okdir|delete|fls|fprint[0f]?)$/],
  ['rg', /^(--pre|--hostname-bin)(=|$)|^(-z|--search-zip)$/],
  ['base64', /^(-o|--output(=|$))/],
  ['git', /^(-c|--config-env(=|$))/],
]);
const TOKEN = /#[^]*|\|\||&&|[|&;()<>]|(?:[^\s|&;()<>"'\\]|\\[^]|"(?:[^"\\]|\\[^])*"|'[^']*')+/g;

/** Words without their quotes, and operators. */
const tokensOf = (line: string): string[] =>
  (line.match(TOKEN) ?? []).map((token) =>
    token.startsWith('#')
      ? ''
      : token.replace(
          /"((?:[^"\\]|\\[^])*)"|'([^']*)'|\\([^])/g,
          (_, double?: string, single?: string, escaped?: string) =>
            double ?? single ?? escaped ?? '',
        ),
  );

/** Undefined for a subcommand that is neither safe nor dangerous. */
function gitOnlyReads(args: readonly string[]): boolean | undefined {
  const at = args.findIndex(
    (arg, index) => !arg.startsWith('-') && !GIT_VALUE_FLAGS.has(args[index - 1] ?? ''),
  );
  const [subcommand = '', ...rest] = at < 0 ? [] : args.slice(at);
  if (subcommand === 'branch') return rest.every((arg) => LISTING_FLAG.test(arg));
  return /^(status|log|diff|show)$/.test(subcommand)
    ? !rest.some((arg) => /^--(output|exec)(=|$)|^--(ext-diff|textconv|paginate)$/.test(arg))
    : undefined;
}

function dangerous(tokens: readonly string[]): boolean {
  const [program = '', ...args] = tokens.slice(tokens.findIndex((token) => token !== 'sudo'));
  if (program === 'rm') return /^-(f|rf|fr)$/.test(args[0] ?? '');
  const pattern = DANGEROUS_ARGUMENT.get(program.endsWith('/rg') ? 'rg' : program);
  return (
    args.some((arg) => pattern?.test(arg)) || (program === 'git' && gitOnlyReads(args) === false)
  );
}

export const isDangerous = (line: string): boolean => dangerous(tokensOf(line));

function safe(tokens: readonly string[], context: Context): boolean {
  const [program = '', ...args] = tokens;
  const isInside = (arg: string): boolean => {
    const path = arg.startsWith('-') ? (/=(.*)/s.exec(arg)?.[1] ?? '.') : arg;
    return !/[$`]|^~[^/]/.test(path) && contains(context.folder, resolve(path, context));
  };
  if (dangerous(tokens)) return false;
  if (/^(ba|z)sh$/.test(program) && args.length === 2 && /^-l?c$/.test(args[0] ?? '')) {
    return isSafeScript(args[1] ?? '', context);
  }
  if (program === 'git') return gitOnlyReads(args) === true;
  if (program === 'sed') {
    return (
      args.length <= 3 &&
      args[0] === '-n' &&
      /^\d+(,\d+)?p$/.test(args[1] ?? '') &&
      args.every(isInside)
    );
  }
  if (program === 'cd' && args.every((arg) => arg.startsWith('-'))) return false;
  return (
    SAFE.has(program) ||
    ((SAFE_IN_PROJECT.has(program) || /^\/(usr\/)?(local\/)?bin\/rg$/.test(program)) &&
      args.every(isInside))
  );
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
