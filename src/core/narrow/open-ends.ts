// The prefixes after which the arguments still say what runs. A rating cannot find them all, since
// it tries only the hazards' examples.
import { wordSet } from '../base/collections.ts';
import { SHELLS, programName } from '../shell/programs.ts';
import { findWrapped } from '../shell/wrappers.ts';

export const SCRIPT = /\.([cm]?[jt]s|py|rb|sh|php|pl)$/;

const withSubcommands = (program: string, subcommands: string): string[] =>
  [...wordSet(subcommands)].map((subcommand) => `${program} ${subcommand}`);

/** The next word names a task that may deploy, a subcommand that may do anything, or a process. */
const NEXT_WORD_DECIDES = new Set([
  ...wordSet('make just task brew nix direnv mise asdf pip pipx conda gem coverage pkill killall'),
  ...['npm', 'pnpm', 'yarn', 'bun', 'mise', 'composer'].map((program) => `${program} run`),
  'deno task',
]);

/** Any later argument can be a command, code, or a place outside the project. */
const ANY_WORD_DECIDES = new Set([
  ...wordSet(`
    sed vi vim nvim emacs less man gdb lldb sqlite3 duckdb psql mysql tar zip open xdg-open screen
    hyperfine strace ltrace valgrind concurrently nodemon entr nix-shell export declare alias
    pdb timeit cprofile profile trace runpy code ipython http.server`),
  ...withSubcommands('git', 'difftool mergetool'),
  ...withSubcommands('nix', 'develop shell run'),
  ...withSubcommands('tmux', 'new new-session new-window split-window send send-keys run-shell'),
  'coverage run',
  'docker cp',
]);

const INTERPRETERS = new Set([...SHELLS, ...wordSet('python py node tsx ts-node ruby perl php')]);
/** An interpreter's flags that load a file before the script. */
const PRELOADING_FLAGS = wordSet('-r --require --import --loader --experimental-loader');
/** The flags that say in full what a program with no subcommand will do. */
const DECIDING_FLAGS = wordSet('--test --check --version --help');

/** The command that the wrappers in front of it run, such as `pytest` in `uv run pytest`. */
export function innermost(words: readonly string[]): readonly string[] {
  const [program = '', ...rest] = words;
  const wrapped = findWrapped(programName(program), rest);
  return wrapped ? innermost(rest.slice(wrapped.start)) : words;
}

/** `command` is the whole of what ran, and starts with the prefix. */
export function isOpenEnded(prefix: readonly string[], command: readonly string[]): boolean {
  const [first, ...rest] = prefix;
  if (first === undefined || hasOnlyOpenFlags(rest)) return true;

  const program = programName(first);
  const wrapped = findWrapped(program, command.slice(1));
  if (wrapped?.wrapper.reparses) return true;
  if (wrapped) return isOpenEnded(rest.slice(wrapped.start), command.slice(1 + wrapped.start));

  const moduleAt = program === 'python' ? prefix.indexOf('-m') + 1 : 0;
  if (moduleAt > 0) return isOpenEnded(prefix.slice(moduleAt), command.slice(moduleAt));
  if (INTERPRETERS.has(program)) return !namesWhatRuns(rest);

  if (NEXT_WORD_DECIDES.has([program, ...rest].join(' '))) return true;
  return ANY_WORD_DECIDES.has(program) || ANY_WORD_DECIDES.has(`${program} ${command[1]}`);
}

/** After `npm --silent`, the next word still decides. */
function hasOnlyOpenFlags(words: readonly string[]): boolean {
  const isOpenFlag = (word: string): boolean => word.startsWith('-') && !DECIDING_FLAGS.has(word);
  return words.length > 0 && words.every(isOpenFlag);
}

/** In `python3 -W ignore`, the word after the flag is no script, and `-c` may still follow. */
function namesWhatRuns(words: readonly string[]): boolean {
  return words.some((word, index) => {
    if (word.startsWith('-')) return DECIDING_FLAGS.has(word);
    if (index === 0) return true;
    return SCRIPT.test(word) && !PRELOADING_FLAGS.has(words[index - 1] ?? '');
  });
}
