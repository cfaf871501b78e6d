// Looks through wrappers, shells and pipes to everything that a command line starts.
import { gather, wordSet } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';
import { type Alternative, alternativesAfter, otherVariables } from './alternatives.ts';
import { type Arguments, argumentsOf } from './arguments.ts';
import {
  type Variables,
  defaultsAssigned,
  expandRedirect,
  expandWord,
  hasDefault,
  isLiteralWord,
  withDefaults,
} from './expansion.ts';
import {
  type Loop,
  type Redirect,
  type Script,
  type SimpleCommand,
  type Word,
  commandOf,
  parseScript,
  plainCommand,
  plainWord,
} from './parse.ts';
import { outputOf, payloadsOf } from './payloads.ts';
import { programName } from './programs.ts';
import {
  roundsOf,
  variablesAfter,
  variablesOfScript,
  withAssigningWords,
  withAssignments,
  withVariable,
} from './variables.ts';
import { looksLikeWindows, parseWindows } from './windows.ts';
import { findWrapped } from './wrappers.ts';

export interface Invocation extends Arguments {
  /** In lower case, with no folder, `.exe` or version. Empty for bare redirects. */
  program: string;
  /** As it is written, without its redirects. */
  text: string;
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
  /** What the line has set before it, or in front of it. */
  variables: Variables;
}

export interface Invocations {
  list: Invocation[];
  /** Some of the text could not be read, so the list may be short. */
  incomplete: boolean;
}

const MAX_NESTING = 12;
const MAX_INVOCATIONS = 5000;
const MAX_ALTERNATIVES = 100;
/** A line is asked about a few times in a row. To keep more only burdens the garbage collector. */
const LINES_KEPT = 200;
const NO_VARIABLES: Variables = new Map();
const CHANGES_FOLDER = wordSet('cd pushd set-location');
/** The flags of `find` and `fd` that a command follows. */
const EXEC_FLAG = /^-(exec|execdir|ok|okdir|[xX]|-exec(-batch)?)$/;
/** From the first quote to the last of its kind. */
const QUOTED_TEXT = /(["']).*\1/s;

/** A plain line is read so quickly that to keep more than the latest costs more than it saves. */
let latestPlain: { line: string; found: Invocations } | undefined;

export function invocationsOf(line: string): Invocations {
  if (latestPlain?.line === line) return latestPlain.found;
  const plain = plainCommand(line);
  if (!plain || looksLikeWindows(line)) return parsedInvocations(line);

  const collector = new Collector();
  collector.addCommand(plain, plain.words, undefined, 0);
  latestPlain = { line, found: { list: collector.list, incomplete: collector.incomplete } };
  return latestPlain.found;
}

const parsedInvocations = memoize((line: string): Invocations => {
  const collector = new Collector();
  for (const script of readingsOf(line)) collector.addScript(script, undefined, 0);
  return { list: collector.list, incomplete: collector.incomplete };
}, LINES_KEPT);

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
  private variables = NO_VARIABLES;
  private alternatives: readonly Alternative[] = [];
  private readonly started = new Map<SimpleCommand, Invocation[]>();

  addScript({ commands, broken }: Script, wrapper: Invocation | undefined, depth: number): void {
    this.incomplete ||= broken;
    this.addBlock(commands, 0, wrapper, depth);
  }

  /** `level` is the number of loops that all these commands are in. */
  private addBlock(
    commands: readonly SimpleCommand[],
    level: number,
    wrapper: Invocation | undefined,
    depth: number,
  ): void {
    let previous: Loop | undefined;
    for (const command of commands) {
      const loop = command.loops?.[level];
      if (!loop) {
        this.addExpanded(command, wrapper, depth);
      } else if (loop !== previous) {
        const body = commands.filter(({ loops }) => loops?.[level] === loop);
        this.forEachRound(loop, () => this.addBlock(body, level + 1, wrapper, depth));
      }
      previous = loop;
    }
  }

  private forEachRound(loop: Loop, addBody: () => void): void {
    // A `cd` in a loop is nearly always undone within the round.
    const { folders } = this;
    for (const value of roundsOf(loop, this.variables)) {
      if (this.list.length > MAX_INVOCATIONS) {
        this.incomplete = true;
        return;
      }
      this.folders = folders;
      this.variables = withVariable(this.variables, loop.name, value);
      addBody();
    }
  }

  private addExpanded(
    command: SimpleCommand,
    wrapper: Invocation | undefined,
    depth: number,
  ): void {
    const { variables, folders, alternatives } = this;
    const first = this.list.length;
    if (alternatives.length > 0) {
      for (const others of otherVariables(alternatives, command, variables)) {
        this.addWith(others, command, wrapper, depth);
        this.folders = folders;
      }
    }

    this.variables = this.addWith(variables, command, wrapper, depth);
    this.started.set(command, this.list.slice(first));

    this.alternatives = alternativesAfter(alternatives, command, variables, this.variables);
    if (this.alternatives.length > MAX_ALTERNATIVES) {
      this.alternatives = [];
      this.incomplete = true;
    }
  }

  /** Adds the command as these variables fill it in. Returns the variables that it leaves. */
  private addWith(
    variables: Variables,
    command: SimpleCommand,
    wrapper: Invocation | undefined,
    depth: number,
  ): Variables {
    const { folders } = this;
    const words = gather(command.words, (word) => expandWord(word, variables));
    const redirects = command.redirects.map((redirect) => expandRedirect(redirect, variables));
    const own = withAssignments(variables, command.assignments);

    this.variables = own;
    this.addCommand({ ...command, redirects }, words, wrapper, depth);
    const isEval = words[0]?.value === 'eval';
    const after = isEval ? this.variables : variablesAfter(variables, command);
    if (!words.some(hasDefault) && !redirects.some(({ file }) => hasDefault(file))) return after;

    // `${NAME:-default}` may be either, so the command counts both ways.
    const filled = (word: Word): Word => withDefaults(word, variables);
    const files = redirects.map((each) => ({ ...each, file: each.file && filled(each.file) }));
    this.variables = own;
    this.folders = folders;
    this.addCommand({ ...command, redirects: files }, words.map(filled), wrapper, depth);
    return new Map([...after, ...words.flatMap(defaultsAssigned)]);
  }

  /** `words` are the command's, with their variables filled in. */
  addCommand(
    command: SimpleCommand,
    words: readonly Word[],
    wrapper: Invocation | undefined,
    depth: number,
  ): void {
    if (depth > MAX_NESTING || this.list.length > MAX_INVOCATIONS) {
      this.incomplete = true;
      return;
    }

    const args = words.slice(1);
    const invocation = this.invocationOf(command, words[0] ?? plainWord(''), args, wrapper);
    this.list.push(invocation);
    if (CHANGES_FOLDER.has(invocation.program)) {
      this.folders = [...this.folders, invocation.operands[0] ?? '~'];
    }

    const { commands, scripts, wraps } = startedBy(invocation, args);
    invocation.wraps = wraps;
    for (const wrapped of commands) {
      const inner = { ...commandOf(wrapped, command.upstream), redirects: command.redirects };
      const ownWords = args.slice(0, args.length - wrapped.length);
      this.variables = withAssigningWords(invocation.variables, ownWords);
      this.addCommand(inner, wrapped, invocation, depth + 1);
    }

    // A `cd` in another shell ends with that shell. Only `eval` runs in this one.
    const outer = this.folders;
    if (scripts.length > 0) this.variables = variablesOfScript(invocation);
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

    const piped = this.invocationsIn(command.upstream);

    return {
      program,
      text: command.text,
      name,
      words,
      operands,
      flags,
      values,
      wrapper,
      wraps: false,
      isLiteral: args.every(isLiteralWord),
      redirects: command.redirects,
      input: inputOf(command, piped.at(-1)),
      feeders: piped.concat(this.substitutedIn(command, name, args)),
      folders: this.folders,
      variables: this.variables,
    };
  }

  private substitutedIn({ redirects }: SimpleCommand, name: Word, args: Word[]): Invocation[] {
    // What is substituted into a command has been started before it.
    if (this.started.size === 0) return [];
    const files = redirects.map(({ file }) => file).filter((file) => file !== undefined);
    return this.invocationsIn(gather([name, ...args, ...files], ({ inner }) => inner));
  }

  private invocationsIn(commands: readonly SimpleCommand[]): Invocation[] {
    return gather(commands, (command) => this.started.get(command) ?? []);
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
