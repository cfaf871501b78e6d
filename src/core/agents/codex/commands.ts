// How Codex splits a script before it looks at any rule.
import { basename } from '../../base/paths.ts';
import { type SimpleCommand, type Word, parseScript } from '../../shell/parse.ts';

/** Made of ordinary characters and of quoted strings with nothing to expand. No `=` starts it. */
const PLAIN_WORD = /^(?!=)(?:[^\s"'\\$`*?[\]{}~^#<>()]|'[^']*'|"(?:[^"\\$`]|\\[^"\\$`\n])*")+$/;
/** A quoted program, or a word that declares variables and so is syntax. */
const NOT_A_PROGRAM = /["']|^(export|declare|typeset|readonly|local|unset)$/;
const QUOTED = /'[^']*'|"[^"]*"/g;
const FORCE_FLAG = /^(--force$|-[^-]*f)/;
/** What may stand between `env` and its program. */
const ENV_ARGUMENT = /^(\w+=|-i$|--ignore-environment$|--$)/;

function isPlain({ assignments, redirects, words }: SimpleCommand): boolean {
  const [program] = words;
  if (!program || NOT_A_PROGRAM.test(program.text)) return false;
  if (assignments.length > 0 || redirects.length > 0) return false;
  return words.every(({ text }) => PLAIN_WORD.test(text));
}

/** The commands of a script that is all plain words, or undefined for any other. */
export function plainCommands(line: string): string[][] | undefined {
  const { commands, constructs, broken } = parseScript(line);
  const hasComment = line.replace(QUOTED, '').includes('#');
  if (broken || hasComment || constructs.size > 0) return undefined;
  if (commands.length === 0 || !commands.every(isPlain)) return undefined;
  return commands.map(({ words }) => words.map(({ value }) => value));
}

/** The commands of any script, without the words that need a shell to be read. */
function literalCommands(script: string): string[][] {
  const { commands, broken } = parseScript(script);
  if (broken) return [];
  const isLiteral = ({ text, variables, inner }: Word): boolean =>
    variables.length + inner.length === 0 && !text.startsWith('\\');
  // To Codex, `time` is a program, which hides the one after it.
  return commands
    .filter(
      ({ text, words: [program] }) =>
        program && isLiteral(program) && !script.includes(`time ${text}`),
    )
    .map(({ words }) => words.filter(isLiteral).map(({ value }) => value));
}

/** The one built-in guard: `rm` with `-f`, seen through a few wrappers. */
export function forcesRemoval([first = '', ...args]: readonly string[], depth = 0): boolean {
  const inScript = (script = ''): boolean =>
    literalCommands(script).some((words) => forcesRemoval(words, depth + 1));
  if (depth > 8) return true;
  switch (basename(first)) {
    case 'rm': {
      const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
      return options.some((arg) => FORCE_FLAG.test(arg));
    }
    case 'sudo':
      return forcesRemoval(args, depth + 1);
    case 'env': {
      const start = args.findIndex((arg) => !ENV_ARGUMENT.test(arg));
      return forcesRemoval(args.slice(start), depth + 1);
    }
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
