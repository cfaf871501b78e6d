import {
  type Command,
  type ParsedScript,
  type Redirection,
  type SyntaxNode,
  type Word as WordNode,
  forEachChild,
  parse,
} from 'unbash';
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

export interface SimpleCommand {
  /** Assignments and words as written, without the redirects after them. */
  text: string;
  assignments: { name: string; value: string; text: string }[];
  words: Word[];
  redirects: Redirect[];
  /** The commands before it in its pipeline. */
  upstream: readonly SimpleCommand[];
  substituted: boolean;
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
  /** Every simple command at any depth. One with no words stands for bare assignments or a compound's redirects. */
  commands: SimpleCommand[];
  constructs: ReadonlySet<Construct>;
  /** Some of the text could not be parsed, so commands may be missing. */
  broken: boolean;
}

const MAX_COMMAND_LENGTH = 100_000;
const MAX_SUBSTITUTIONS = 500;
const PLAIN =
  /^(?!(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|select|function|time|coproc|in)\b)[\w./@-]+(?: [\w./@:=,+%-]+)*$/;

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

export const plainWord = (value: string): Word => ({
  text: value,
  value,
  variables: [],
  inner: [],
});
export const writes = ({ operator, file }: Redirect): boolean =>
  file !== undefined && operator.includes('>');

export const commandOf = (
  words: Word[],
  upstream: readonly SimpleCommand[] = [],
): SimpleCommand => ({
  text: words.map(({ text }) => text).join(' '),
  assignments: [],
  words,
  redirects: [],
  upstream,
  substituted: false,
});

/** Splits a bash command line into the simple commands that it runs. */
export const parseScript = memoize((line: string): Script => {
  // Most rules are a few plain words, which need no parser.
  if (line.length < 500 && PLAIN.test(line)) {
    return {
      commands: [commandOf(line.split(' ').map(plainWord))],
      constructs: new Set(),
      broken: false,
    };
  }
  const walk = new Walk(line);
  try {
    if (line.length > MAX_COMMAND_LENGTH || line.split('$(').length > MAX_SUBSTITUTIONS) {
      walk.broken = true;
    } else walk.visit(parse(line));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    walk.broken = true;
  }
  return { commands: walk.commands, constructs: walk.constructs, broken: walk.broken };
});

class Walk {
  readonly commands: SimpleCommand[] = [];
  readonly constructs = new Set<Construct>();
  broken = false;
  private upstream: readonly SimpleCommand[] = [];
  private substitutions = 0;
  private word?: Word & { variables: string[] };

  constructor(private source: string) {}

  visit = (node: SyntaxNode): void => {
    const construct = CONSTRUCTS[node.type];
    if (construct) this.constructs.add(construct);
    switch (node.type) {
      case 'Script':
        return this.script(node);
      case 'Command':
        return this.command(node);
      case 'Pipeline': {
        const [outer, first] = [this.upstream, this.commands.length];
        if (node.operators.includes('|&')) this.constructs.add('stderr-pipe');
        node.prefixes.forEach(this.visit);
        for (const stage of node.commands) {
          this.upstream = [
            ...outer,
            ...this.commands.slice(Math.max(first, this.commands.length - 20)),
          ];
          this.visit(stage);
        }
        this.upstream = outer;
        return;
      }
      case 'Redirected':
        this.visit(node.command);
        this.commands.push({ ...commandOf([]), redirects: node.redirects.map(this.redirect) });
        return;
      case 'Statement':
        if (node.background) this.constructs.add('background');
        break;
      case 'SimpleExpansion':
        this.word?.variables.push(node.text.slice(1));
        break;
      case 'ParameterExpansion':
        this.word?.variables.push(node.parameter);
        break;
      case 'Glob':
      case 'ExtendedGlob':
        if (this.word) this.word.glob = true;
        break;
      case 'BraceExpansion':
        if (this.word) this.word.braces = true;
        break;
    }
    if (construct === 'substitution') this.substitutions++;
    forEachChild(node, this.visit);
    if (construct === 'substitution') this.substitutions--;
  };

  private script(node: ParsedScript): void {
    const outer = { source: this.source, word: this.word };
    if (node.errors?.length) this.broken = true;
    Object.assign(this, { source: node.source ?? this.source, word: undefined });
    node.commands.forEach(this.visit);
    Object.assign(this, outer);
  }

  private command(node: Command): void {
    const command: SimpleCommand = {
      ...commandOf([], this.upstream),
      substituted: this.substitutions > 0,
    };
    const assignments = node.prefix.filter((part) => part.type === 'Assignment');
    const words = node.name ? [node.name, ...node.args] : [];
    command.assignments = assignments.map(({ name, text, value }) => ({
      name,
      text,
      value: this.read(value).value,
    }));
    command.words = words.map((word) => this.read(word));
    command.redirects = node.redirects.map(this.redirect);
    command.text = this.source.slice(
      (assignments[0] ?? words[0])?.pos ?? 0,
      (words.at(-1) ?? assignments.at(-1))?.end ?? 0,
    );
    this.commands.push(command);
  }

  private read(node: WordNode | SyntaxNode): Word {
    const [outer, first] = [this.word, this.commands.length];
    const text = this.source.slice(node.pos, node.end);
    const word = (this.word = {
      ...plainWord(text),
      value: node.type === 'Word' ? node.value : text,
      variables: [],
    });
    forEachChild(node, this.visit);
    this.word = outer;
    return { ...word, inner: this.commands.slice(first) };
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
    return operator.endsWith('&') && /^(\d+|-)$/.test(target?.value ?? '')
      ? { operator }
      : { operator, file: target };
  };
}
