// How Codex splits a script before it looks at any rule.
import { basename } from '../../base/paths.ts';
import { type Word, parseScript } from '../../shell/parse.ts';

const PLAIN_WORD = /^(?!=)(?:[^\s"'\\$`*?[\]{}~^#<>()]|'[^']*'|"(?:[^"\\$`]|\\[^"\\$`\n])*")+$/;

/** The commands of a script that is all plain words, or undefined for any other. */
export function plainCommands(line: string): string[][] | undefined {
  const { commands, constructs, broken } = parseScript(line);
  const hasComment = line.replace(/'[^']*'|"[^"]*"/g, '').includes('#');
  const isPlain =
    !broken &&
    !hasComment &&
    constructs.size === 0 &&
    commands.length > 0 &&
    commands.every(
      ({ assignments, redirects, words }) =>
        assignments.length === 0 &&
        redirects.length === 0 &&
        !/["']|^(export|declare|typeset|readonly|local|unset)$/.test(words[0]?.text ?? '"') &&
        words.every(({ text }) => PLAIN_WORD.test(text)),
    );
  return isPlain ? commands.map(({ words }) => words.map(({ value }) => value)) : undefined;
}

/** The commands of any script, without the words that need a shell to be read. To Codex, `time` is a program. */
function literalCommands(script: string): string[][] {
  const { commands, broken } = parseScript(script);
  const isLiteral = ({ text, variables, inner }: Word): boolean =>
    variables.length + inner.length === 0 && !text.startsWith('\\');
  return commands
    .filter(
      ({ text, words: [program] }) =>
        !broken && program && isLiteral(program) && !script.includes(`time ${text}`),
    )
    .map(({ words }) => words.filter(isLiteral).map(({ value }) => value));
}

/** The one built-in guard: `rm` with `-f`, seen through a few wrappers. */
export function forcesRemoval([first = '', ...args]: readonly string[], depth = 0): boolean {
  const inScript = (script = ''): boolean =>
    literalCommands(script).some((words) => forcesRemoval(words, depth + 1));
  if (depth > 8) return true;
  switch (basename(first)) {
    case 'rm':
      return args
        .slice(0, args.includes('--') ? args.indexOf('--') : undefined)
        .some((arg) => /^(--force$|-[^-]*f)/.test(arg));
    case 'sudo':
      return forcesRemoval(args, depth + 1);
    case 'env':
      return forcesRemoval(
        args.slice(args.findIndex((arg) => !/^(\w+=|-i$|--ignore-environment$|--$)/.test(arg))),
        depth + 1,
      );
    case 'trap':
      return inScript(args[0]);
    case 'bash':
    case 'sh':
    case 'zsh':
      return args.length === 2 && /^-l?c$/.test(args[0] ?? '') && inScript(args[1]);
    default:
      return false;
  }
}
