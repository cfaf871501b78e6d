import {
  type Command,
  type ParsedScript,
  type Redirection,
  type SyntaxNode,
  type Word as WordNode,
  forEachChild,
  parse,
} from 'unbash';
import { wordSet } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';

export interface Word {
  /** As written. */
  text: string;
  /** With quoting undone. Variables, globs and `~` stay as written. */
  value: string;
  /** The names of the variables in it. */
  variables: readonly string[];
  /** The commands in its `$(…)`, backticks or `<(…)`. */
  inner: readonly SimpleCommand[];
  glob?: boolean;
  braces?: boolean;
  /** For the first word of a command: where the command stands in its script. */
  command?: { start: number; end: number };
}

export interface Redirect {
  operator: string;
  /** Absent for a here-document, a here-string, and a copy of a descriptor such as `2>&1`. */
  file?: Word;
  /** The text of a here-document or here-string. */
  input?: string;
  /** The shell expands nothing in `input`. */
  isQuoted?: boolean;
}

/** The head of a `for NAME in WORDS`. */
export interface Loop {
  name: string;
  words: Word[];
}

/** A part of the line that may be skipped: a branch of `if` or `case`, or what follows `&&`. */
export interface Branch {
  outer: Branch | undefined;
}

export interface SimpleCommand {
  /** Assignments and words as written, without the redirects after them. */
  text: string;
  assignments: { name: string; value: string; text: string }[];
  words: Word[];
  redirects: Redirect[];
  /** The commands before it in its pipeline. */
  upstream: readonly SimpleCommand[];
  substituted: boolean;
  /** The loops that it is in, the outermost first. */
  loops?: readonly Loop[];
  /** The innermost branch that it is in. */
  branch?: Branch;
}

export type Construct =
  | 'subshell'
  | 'group'
  | 'background'
  | 'control'
  | 'function'
  | 'substitution'
  | 'arithmetic'
  | 'test'
  | 'prefixed'
  | 'stderr-pipe';

export interface Script {
  /**
   * Every simple command at any depth. One with no words stands for bare assignments or for a
   * compound's redirects.
   */
  commands: SimpleCommand[];
  constructs: ReadonlySet<Construct>;
  /** Some of the text could not be parsed, so commands may be missing. */
  broken: boolean;
}

const MAX_COMMAND_LENGTH = 100_000;
const MAX_SUBSTITUTIONS = 500;
const MAX_PLAIN_LENGTH = 500;
/** `narrow` goes through the lines of a history twice: for what they need, and for the price. */
const SCRIPTS_KEPT = 6000;
/** How many earlier commands of a pipeline are kept, so that a long one takes linear time. */
export const MAX_UPSTREAM = 20;
/** Words with no special character, and one space between them. */
const PLAIN = /^[\w./@-]+(?: [\w./@:=,+%-]+)*$/;
/** A word in which the shell expands nothing: bare, or in one pair of quotes. */
const LITERAL_WORD = /^(?:[\w./:=,%-]+|'[^']*'|"[^"$`\\]*")$/;
const KEYWORDS = wordSet(
  'if then elif else fi for while until do done case esac select function time coproc in',
);

const CONSTRUCTS: Partial<Record<SyntaxNode['type'], Construct>> = {
  Subshell: 'subshell',
  BraceGroup: 'group',
  Function: 'function',
  Coproc: 'background',
  TestCommand: 'test',
  Time: 'prefixed',
  Negation: 'prefixed',
  If: 'control',
  For: 'control',
  While: 'control',
  Case: 'control',
  Select: 'control',
  ArithmeticFor: 'arithmetic',
  ArithmeticCommand: 'arithmetic',
  ArithmeticExpansion: 'arithmetic',
  CommandExpansion: 'substitution',
  ProcessSubstitution: 'substitution',
  ArithmeticCommandExpansion: 'substitution',
};

const NONE: readonly never[] = [];

/** It has every field, since code that meets only one shape of word runs faster. */
export const plainWord = (value: string, text = value): Word => ({
  text,
  value,
  variables: NONE,
  inner: NONE,
  glob: undefined,
  braces: undefined,
  command: undefined,
});
const isQuoted = (text: string): boolean => text.startsWith("'") || text.startsWith('"');
export const writes = ({ operator, file }: Redirect): boolean =>
  file !== undefined && operator.includes('>');

export const commandOf = (
  words: Word[],
  upstream: readonly SimpleCommand[] = NONE,
  text = words.map((word) => word.text).join(' '),
): SimpleCommand => ({
  text,
  assignments: [],
  words,
  redirects: [],
  upstream,
  substituted: false,
  loops: undefined,
  branch: undefined,
});

/** The one command of a line that is a few plain words, as most rules are. It needs no parser. */
export function plainCommand(line: string): SimpleCommand | undefined {
  if (line.length >= MAX_PLAIN_LENGTH || !PLAIN.test(line)) return undefined;
  const words = line.split(' ');
  if (KEYWORDS.has(words[0] ?? '')) return undefined;
  return commandOf(
    words.map((word) => plainWord(word)),
    NONE,
    line,
  );
}

/** Splits a bash command line into the simple commands that it runs. */
export const parseScript = memoize((line: string): Script => {
  const plain = plainCommand(line);
  if (plain) return { commands: [plain], constructs: new Set(), broken: false };
  if (line.length > MAX_COMMAND_LENGTH || line.split('$(').length > MAX_SUBSTITUTIONS) {
    return { commands: [], constructs: new Set(), broken: true };
  }

  const walk = new Walk(line);
  try {
    walk.visit(parse(line));
  } catch (error) {
    // Deep nesting overflows the stack.
    if (!(error instanceof RangeError)) throw error;
    walk.broken = true;
  }
  return { commands: walk.commands, constructs: walk.constructs, broken: walk.broken };
}, SCRIPTS_KEPT);

/** Collects the simple commands and the constructs in a syntax tree. */
class Walk {
  readonly commands: SimpleCommand[] = [];
  readonly constructs = new Set<Construct>();
  broken = false;
  private upstream: readonly SimpleCommand[] = [];
  private substitutions = 0;
  private loops: readonly Loop[] | undefined;
  private branch: Branch | undefined;
  /** The word that is being read, which the expansions inside it are noted on. */
  private word: (Word & { variables: string[] }) | undefined;

  constructor(private source: string) {}

  visit = (node: SyntaxNode): void => {
    const construct = CONSTRUCTS[node.type];
    if (construct) this.constructs.add(construct);

    switch (node.type) {
      case 'Script':
        return this.script(node);
      case 'Command':
        return this.command(node);
      case 'Pipeline':
        return this.pipeline(node);
      case 'For':
        return this.loop(node);
      case 'AndOr':
        return this.chain(node);
      case 'If':
      case 'Elif':
      case 'Case':
        return this.branches(node);
      case 'Redirected':
        this.visit(node.command);
        this.commands.push({
          ...commandOf([]),
          redirects: node.redirects.map(this.redirect),
          loops: this.loops,
          branch: this.branch,
        });
        return;
      case 'Statement':
        if (node.background) this.constructs.add('background');
        break;
    }
    this.noteOnWord(node);

    if (construct === 'substitution') this.substitutions++;
    forEachChild(node, this.visit);
    if (construct === 'substitution') this.substitutions--;
  };

  private noteOnWord(node: SyntaxNode): void {
    if (!this.word) return;
    switch (node.type) {
      case 'SimpleExpansion':
        this.word.variables.push(node.text.slice(1));
        break;
      case 'ParameterExpansion':
        this.word.variables.push(node.parameter);
        break;
      case 'Glob':
      case 'ExtendedGlob':
        this.word.glob = true;
        break;
      case 'BraceExpansion':
        this.word.braces = true;
        break;
    }
  }

  private script(node: ParsedScript): void {
    if (node.errors?.length) this.broken = true;

    // A nested script can have a text of its own, and is no part of the word around it.
    const { source, word } = this;
    this.source = node.source ?? source;
    this.word = undefined;
    node.commands.forEach(this.visit);
    this.source = source;
    this.word = word;
  }

  private pipeline(node: Extract<SyntaxNode, { type: 'Pipeline' }>): void {
    const outer = this.upstream;
    const first = this.commands.length;
    if (node.operators.includes('|&')) this.constructs.add('stderr-pipe');
    node.prefixes.forEach(this.visit);

    for (const stage of node.commands) {
      const earliest = Math.max(first, this.commands.length - MAX_UPSTREAM);
      this.upstream = [...outer, ...this.commands.slice(earliest)];
      this.visit(stage);
    }
    this.upstream = outer;
  }

  private chain({ commands, operators }: Extract<SyntaxNode, { type: 'AndOr' }>): void {
    const outer = this.branch;
    for (const [index, command] of commands.entries()) {
      // In `a && b && c`, the last runs only where the second has.
      const goesOn = operators[index - 1] === '&&' && operators[index - 2] === '&&';
      if (index > 0) this.branch = { outer: goesOn ? this.branch : outer };
      this.visit(command);
    }
    this.branch = outer;
  }

  private branches(node: SyntaxNode): void {
    const outer = this.branch;
    forEachChild(node, (child) => {
      this.branch = { outer };
      this.visit(child);
    });
    this.branch = outer;
  }

  private loop(node: Extract<SyntaxNode, { type: 'For' }>): void {
    const words = (node.wordlist ?? []).map((word) => this.read(word));
    const outer = this.loops;
    this.loops = [...(outer ?? []), { name: node.name.value, words }];
    this.visit(node.body);
    this.loops = outer;
  }

  private command(node: Command): void {
    const command = commandOf([], this.upstream);
    command.substituted = this.substitutions > 0;
    command.loops = this.loops;
    command.branch = this.branch;
    const assignments = node.prefix.filter((part) => part.type === 'Assignment');
    const words = node.name ? [node.name, ...node.args] : [];
    command.assignments = assignments.map(({ name, text, value }) => ({
      name,
      text,
      value: this.read(value).value,
    }));
    command.words = words.map((word) => this.read(word));
    command.redirects = node.redirects.map(this.redirect);

    const first = assignments[0] ?? words[0];
    const last = words.at(-1) ?? assignments.at(-1);
    command.text = this.source.slice(first?.pos ?? 0, last?.end ?? 0);
    const [name] = command.words;
    if (name && first && last) name.command = { start: first.pos, end: last.end };
    this.commands.push(command);
  }

  private read(node: WordNode | SyntaxNode): Word {
    const text = this.source.slice(node.pos, node.end);
    // To ask the parser for a word's parts has it read the word again.
    if (node.type === 'Word' && LITERAL_WORD.test(text)) {
      return plainWord(isQuoted(text) ? text.slice(1, -1) : text, text);
    }

    const variables: string[] = [];
    const word = Object.assign(plainWord(this.valueOf(node), text), { variables });
    const outer = this.word;
    const first = this.commands.length;
    this.word = word;
    forEachChild(node, this.visit);
    this.word = outer;
    word.inner = this.commands.slice(first);
    return word;
  }

  /** An argument of `export` is an assignment, and its value is quoted like any word. */
  private valueOf(node: WordNode | SyntaxNode): string {
    if (node.type === 'Word') return node.value;
    if (node.type !== 'Assignment') return this.source.slice(node.pos, node.end);
    return this.source.slice(node.pos, node.value.pos) + this.valueOf(node.value);
  }

  private redirect = (node: Redirection): Redirect => {
    const { operator } = node;
    if (node.type === 'HereDoc') {
      return {
        operator,
        input: this.read(node.body).value,
        isQuoted: node.delimiter?.quoted === true,
      };
    }
    const target = node.target && this.read(node.target);
    if (node.type === 'HereString') return { operator, input: target?.value ?? '' };

    const copiesDescriptor = operator.endsWith('&') && /^(\d+|-)$/.test(target?.value ?? '');
    return copiesDescriptor ? { operator } : { operator, file: target };
  };
}
