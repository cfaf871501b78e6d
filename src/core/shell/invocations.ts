// Looks through wrappers, shells and pipes to everything that a command line starts.
import { memoize } from '../base/memo.ts';
import { type Arguments, argumentsOf } from './arguments.ts';
import { expandRedirect, expandWord, isLiteralWord } from './expansion.ts';
import {
  type Redirect,
  type Script,
  type SimpleCommand,
  type Word,
  commandOf,
  parseScript,
  plainWord,
} from './parse.ts';
import { outputOf, payloadsOf } from './payloads.ts';
import { programName } from './programs.ts';
import { looksLikeWindows, parseWindows } from './windows.ts';
import { findWrapped } from './wrappers.ts';

export interface Invocation extends Arguments {
  /** In lower case, with no folder, `.exe` or version. Empty for bare redirects. */
  program: string;
  /** The program's own word. */
  name: Word;
  words: string[];
  /** The shell fills nothing into its words. */
  isLiteral: boolean;
  redirects: Redirect[];
  /** Text that is known to arrive on standard input. */
  input?: string;
  /** What is piped or substituted into it. */
  feeders: Invocation[];
  /** The program that started it. */
  wrapper?: Invocation;
  /** It does no more than start another invocation of the list. */
  wraps: boolean;
  /** The arguments of the `cd` commands before it, in order. */
  folders: readonly string[];
}

export interface Invocations {
  list: Invocation[];
  /** Some of the text could not be read, so the list may be short. */
  incomplete: boolean;
}

const MAX_NESTING = 12;
const MAX_INVOCATIONS = 5000;
const CHANGES_FOLDER = /^(cd|pushd|set-location)$/;
/** The flags of `find` and `fd` that a command follows. */
const EXEC_FLAG = /^-(exec|execdir|ok|okdir|[xX]|-exec(-batch)?)$/;
/** From the first quote to the last of its kind. */
const QUOTED_TEXT = /(["']).*\1/s;

export const invocationsOf = memoize((line: string): Invocations => {
  const collector = new Collector();
  for (const script of readingsOf(line)) collector.addScript(script, undefined, 0);
  return { list: collector.list, incomplete: collector.incomplete };
});

/** The line as bash reads it, as PowerShell and cmd do, or both where either could be meant. */
function readingsOf(line: string): Script[] {
  const bash = parseScript(line);
  if (!looksLikeWindows(line)) return [bash];

  const windows = parseWindows(line);
  if (bash.broken) return windows.broken ? [bash, windows] : [windows];

  // It may be only a quoted part that looks like PowerShell.
  const holdsUnquoted = bash.commands.some(({ text }) =>
    looksLikeWindows(text.replace(QUOTED_TEXT, '')),
  );
  return holdsUnquoted ? [bash, windows] : [bash];
}

/** Goes through the commands in order, keeping track of the variables and folders that they set. */
class Collector {
  readonly list: Invocation[] = [];
  incomplete = false;
  private folders: string[] = [];
  private readonly variables = new Map<string, string>();
  private readonly started = new Map<SimpleCommand, Invocation[]>();

  addScript({ commands, broken }: Script, wrapper: Invocation | undefined, depth: number): void {
    this.incomplete ||= broken;
    for (const command of commands) {
      // Assignments before a program hold for that program only.
      if (command.words.length === 0) {
        for (const { name, value } of command.assignments) this.variables.set(name, value);
      }

      const first = this.list.length;
      const words = command.words.flatMap((word) => expandWord(word, this.variables));
      this.addCommand(command, words, wrapper, depth);
      this.started.set(command, this.list.slice(first));
    }
  }

  private addCommand(
    command: SimpleCommand,
    [name = plainWord(''), ...args]: Word[],
    wrapper: Invocation | undefined,
    depth: number,
  ): void {
    if (depth > MAX_NESTING || this.list.length > MAX_INVOCATIONS) {
      this.incomplete = true;
      return;
    }

    const invocation = this.invocationOf(command, name, args, wrapper);
    this.list.push(invocation);
    if (CHANGES_FOLDER.test(invocation.program)) {
      this.folders = [...this.folders, invocation.operands[0] ?? '~'];
    }

    const { commands, scripts, wraps } = startedBy(invocation, args);
    invocation.wraps = wraps;
    for (const words of commands) {
      const inner = { ...commandOf(words, command.upstream), redirects: command.redirects };
      this.addCommand(inner, words, invocation, depth + 1);
    }

    // A `cd` in another shell ends with that shell. Only `eval` runs in this one.
    const outer = this.folders;
    for (const script of scripts) this.addScript(script, invocation, depth + 1);
    if (invocation.program !== 'eval') this.folders = outer;
  }

  private invocationOf(
    command: SimpleCommand,
    name: Word,
    args: Word[],
    wrapper: Invocation | undefined,
  ): Invocation {
    const program = programName(name.value);
    const words = args.map(({ value }) => value);
    const { operands, flags, values } = argumentsOf(program, words);

    const files = command.redirects.map(({ file }) => file).filter((file) => file !== undefined);
    const substituted = this.invocationsIn([name, ...args, ...files].flatMap(({ inner }) => inner));
    const piped = this.invocationsIn(command.upstream);

    return {
      program,
      name,
      words,
      operands,
      flags,
      values,
      wrapper,
      wraps: false,
      isLiteral: args.every(isLiteralWord),
      redirects: command.redirects.map((redirect) => expandRedirect(redirect, this.variables)),
      input: inputOf(command, piped.at(-1)),
      feeders: [...piped, ...substituted],
      folders: this.folders,
    };
  }

  private invocationsIn(commands: readonly SimpleCommand[]): Invocation[] {
    return commands.flatMap((command) => this.started.get(command) ?? []);
  }
}

/** A here-document or here-string takes the place of the pipe. */
function inputOf({ redirects }: SimpleCommand, piped: Invocation | undefined): string | undefined {
  const given = redirects.findLast(({ input }) => input !== undefined);
  if (given) return given.input;
  return piped && outputOf(piped);
}

/** What an invocation starts in its turn. */
interface Started {
  /** Run as they are. */
  commands: Word[][];
  /** Run by a shell. */
  scripts: Script[];
  wraps: boolean;
}

function startedBy(invocation: Invocation, args: Word[]): Started {
  const { program, words } = invocation;
  const scripts = payloadsOf(invocation);

  const wrapped = findWrapped(program, words);
  if (wrapped && wrapped.start < words.length) {
    const { wrapper, start } = wrapped;
    if (!wrapper.reparses) return { commands: [args.slice(start)], scripts, wraps: true };
    scripts.push(parseScript(words.slice(start).join(' ')));
    return { commands: [], scripts, wraps: true };
  }

  const runsModule = (program === 'python' || program === 'py') && words[0] === '-m';
  if (runsModule) return { commands: [args.slice(1)], scripts, wraps: true };

  // Searches and git do work of their own beside what they start.
  if (program === 'find' || program === 'fd') {
    return { commands: runForEachFile(args), scripts, wraps: false };
  }
  return { commands: [], scripts, wraps: scripts.length > 0 && program !== 'git' };
}

/** Each command runs from its flag to the next `;` or `+`. */
function runForEachFile(args: Word[]): Word[][] {
  const commands: Word[][] = [];
  for (const [index, { value }] of args.entries()) {
    if (!EXEC_FLAG.test(value)) continue;
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word) => word.value === ';' || word.value === '+');
    commands.push(end < 0 ? rest : rest.slice(0, end));
  }
  return commands;
}
