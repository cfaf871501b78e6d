// Looks through wrappers, shells and pipes to everything that a command line starts.
import { wordSet } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';
import {
  type Arguments,
  firstOperand,
  hasFlag,
  splitArguments,
  valuesOfFlags,
} from './arguments.ts';
import {
  type Redirect,
  type Script,
  type SimpleCommand,
  type Word,
  commandOf,
  parseScript,
  plainWord,
} from './parse.ts';
import { valueFlagsOf } from './value-flags.ts';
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

export const SHELLS = wordSet('bash sh zsh dash ksh fish ash csh tcsh');
export const POWERSHELLS = wordSet('powershell pwsh');
const MAX_NESTING = 12;
const MAX_INVOCATIONS = 5000;

export function programName(word: string): string {
  if (/^[a-z-]*$/.test(word)) return word;
  const file = word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase();
  return file
    .replace(/\.(exe|cmd|bat|com)$|(?<=.)@[\w.^~-]+$/, '')
    .replace(/^(python|pip|php|ruby|perl|lua)[\d.]+$/, '$1');
}

export const invocationsOf = memoize((line: string): Invocations => {
  const expansion = new Expansion();
  const script = parseScript(line);
  const windows = looksLikeWindows(line) ? parseWindows(line) : undefined;
  // A line that both shells can read is taken both ways, unless only a quoted part looked like PowerShell.
  if (!script.broken || !windows || windows.broken) expansion.script(script, undefined, 0);
  if (
    windows &&
    (script.broken ||
      script.commands.some(({ text }) => looksLikeWindows(text.replace(/(["']).*\1/s, ''))))
  ) {
    expansion.script(windows, undefined, 0);
  }
  return { list: expansion.list, incomplete: expansion.incomplete };
});

class Expansion {
  readonly list: Invocation[] = [];
  incomplete = false;
  private folders: string[] = [];
  private readonly variables = new Map<string, string>();
  private readonly started = new Map<SimpleCommand, Invocation[]>();

  script({ commands, broken }: Script, wrapper: Invocation | undefined, depth: number): void {
    this.incomplete ||= broken;
    for (const command of commands) {
      const first = this.list.length;
      if (command.words.length === 0) {
        for (const { name, value } of command.assignments) this.variables.set(name, value);
      }
      this.command(
        command,
        command.words.flatMap((word) => this.expand(word)),
        wrapper,
        depth,
      );
      this.started.set(command, this.list.slice(first));
    }
  }

  /** Fills in variables that the line itself has set, and simple braces. */
  private expand(word: Word): Word[] {
    const braces = word.braces ? /^([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)$/.exec(word.value) : null;
    if (braces) {
      return (braces[2] ?? '')
        .split(',')
        .map((choice) => plainWord(`${braces[1]}${choice}${braces[3]}`));
    }
    if (!word.variables.some((name) => name === 'IFS' || this.variables.has(name))) return [word];
    const value = word.value.replace(/\$\{?(\w+)\}?/g, (whole, name: string) =>
      name === 'IFS' ? ' ' : (this.variables.get(name) ?? whole),
    );
    return (word.text.startsWith('"') ? [value] : value.split(' ').filter(Boolean)).map((part) => ({
      ...word,
      value: part,
    }));
  }

  private command(
    command: SimpleCommand,
    [name = plainWord(''), ...rest]: Word[],
    wrapper: Invocation | undefined,
    depth: number,
  ): void {
    if (depth > MAX_NESTING || this.list.length > MAX_INVOCATIONS) {
      this.incomplete = true;
      return;
    }
    const program = programName(name.value);
    const words = rest.map(({ value }) => value);
    const piped = command.upstream.flatMap((earlier) => this.started.get(earlier) ?? []);
    const substituted = [
      name,
      ...rest,
      ...command.redirects.flatMap(({ file }) => file ?? []),
    ].flatMap(({ inner }) => inner.flatMap((each) => this.started.get(each) ?? []));
    const { operands, flags, values } = splitArguments(words, valueFlagsOf(program));
    const invocation: Invocation = {
      program,
      name,
      words,
      operands,
      flags,
      values,
      wrapper,
      wraps: false,
      isLiteral: rest.every(
        ({ text }) => !/[$`]/.test(text.replace(/("(?:\\.|[^"\\])*")|\\.|'[^']*'/gs, '$1')),
      ),
      redirects: command.redirects.map((redirect) =>
        redirect.file
          ? { ...redirect, file: this.expand(redirect.file)[0] ?? redirect.file }
          : redirect,
      ),
      input:
        command.redirects.findLast(({ input }) => input !== undefined)?.input ??
        outputOf(piped.at(-1)),
      feeders: [...piped, ...substituted],
      folders: this.folders,
    };
    this.list.push(invocation);
    if (/^(cd|pushd|set-location)$/.test(program)) {
      this.folders = [...this.folders, invocation.operands[0] ?? '~'];
    }

    const inner = (innerWords: Word[]): void =>
      this.command(
        { ...commandOf(innerWords, command.upstream), redirects: command.redirects },
        innerWords,
        invocation,
        depth + 1,
      );
    const found = findWrapped(program, words);
    const payloads = payloadsOf(invocation);
    if (found && found.start < words.length) {
      if (found.wrapper.reparses) payloads.push(parseScript(words.slice(found.start).join(' ')));
      else inner(rest.slice(found.start));
      invocation.wraps = true;
    } else if (/^(python|py)$/.test(program) && words[0] === '-m') {
      inner(rest.slice(1));
      invocation.wraps = true;
    }
    if (program === 'find' || program === 'fd') {
      for (const [start, end] of executedRanges(words)) inner(rest.slice(start, end));
    }
    const outer = this.folders;
    for (const payload of payloads) this.script(payload, invocation, depth + 1);
    if (program !== 'eval') this.folders = outer;
    invocation.wraps ||= payloads.length > 0 && program !== 'git';
  }
}

function outputOf(invocation: Invocation | undefined): string | undefined {
  if (invocation?.program === 'cat' && invocation.operands.length === 0) return invocation.input;
  if (invocation?.program === 'echo') {
    return invocation.words.filter((word, index) => index > 0 || !/^-[neE]+$/.test(word)).join(' ');
  }
  if (invocation?.program !== 'printf') return undefined;
  const [format = '', ...values] = invocation.words;
  return format.replace(/%s/g, () => values.shift() ?? '').replaceAll('\\n', '\n');
}

/** Text that a program gives to a shell. */
function payloadsOf(invocation: Invocation): Script[] {
  const { program, words, input } = invocation;
  const after = (flag: RegExp): string[] => {
    const at = words.findIndex((word) => flag.test(word));
    return at < 0 ? [] : words.slice(at + 1);
  };
  const bash = (texts: (string | undefined)[]): Script[] =>
    texts.flatMap((text) => (text === undefined ? [] : parseScript(text)));
  if (SHELLS.has(program)) {
    const operand = words[firstOperand(words, valueFlagsOf(program))];
    return bash([hasFlag(invocation, '-c') ? operand : operand === undefined ? input : undefined]);
  }
  if (POWERSHELLS.has(program)) {
    return words.length > 0
      ? [
          parseWindows(
            after(/^-c(o|om\w*)?$/i).join(' ') ||
              words.filter((word) => !word.startsWith('-')).join(' '),
          ),
        ]
      : [];
  }
  if (program === 'cmd') return [parseWindows(after(/^\/\/?[ck]$/i).join(' '))];
  if (/^(su|runuser|script|npx|flock)$/.test(program)) {
    return bash([after(/^(-c|--command|--call)$/)[0]]);
  }
  if (program === 'env') return bash(valuesOfFlags(invocation, '-S', '--split-string'));
  if (program === 'trap') return bash([words[0]]);
  if (program !== 'git') return [];
  const configured = valuesOfFlags(invocation, '-c').map(
    (setting) =>
      /^(?:alias\.[\w-]+=!|core\.(?:pager|editor|sshCommand|fsmonitor)=)(.*)/is.exec(setting)?.[1],
  );
  return bash([...configured, ...valuesOfFlags(invocation, '--exec')]);
}

function executedRanges(words: readonly string[]): [number, number][] {
  return words.flatMap((word, index): [number, number][] => {
    if (!/^-(exec|execdir|ok|okdir|[xX]|-exec(-batch)?)$/.test(word)) return [];
    const end = words.findIndex((later, at) => at > index && (later === ';' || later === '+'));
    return [[index + 1, end < 0 ? words.length : end]];
  });
}
