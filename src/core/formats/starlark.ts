// The part of Starlark that rules files use: calls, variables, lists, `+`, f-strings, `for`, comprehensions and `def`.
// Each construct is compiled to a closure. The result is `{ calls: [{ function, …arguments by name }] }`.
import type { Steps } from '../base/steps.ts';
import { type Attempt, pastLimit } from './limits.ts';
import { StarlarkError, type Token, tokenize } from './starlark-tokens.ts';
import { MAX_DEPTH, Node, type Scalar, type Span, TOO_DEEP } from './tree.ts';

/** Each built-in function, with its parameters in order. */
export type Builtins = ReadonlyMap<string, readonly string[]>;

type Variables = Map<string, Node>;
type Expression = (variables: Variables) => Node;
type Statement = (variables: Variables) => void;
interface Definition {
  parameters: { name: string; fallback?: Expression }[];
  body: Statement;
}

const MAX_LENGTH = 1_000_000;
const MAX_STEPS = 1_000_000;
const CONSTANTS = new Map<string, Scalar>([
  ['True', true],
  ['False', false],
  ['None', null],
]);
const UNSUPPORTED =
  /^(if|elif|else|return|lambda|load|not|and|or|in|break|continue|[{.%*/<>|[-]|[=!<>+]=)$/;
const LIBRARY =
  /^(all|any|bool|dict|enumerate|int|len|list|max|min|print|range|reversed|sorted|str|tuple|zip)$/;

export function* parseStarlark(text: string, builtins: Builtins): Steps<Attempt> {
  if (text.length > MAX_LENGTH) return pastLimit('the file', MAX_LENGTH, 'characters');
  const root = new Node('object', { start: 0, end: text.length });
  const calls = root.set('calls', root.span, new Node('array', root.span));
  try {
    yield* new Program(yield* tokenize(text), builtins, calls).run();
    return { root };
  } catch (error) {
    if (!(error instanceof StarlarkError)) throw error;
    return {
      root,
      fault: { span: error.span, message: error.message },
      unsupported: error.unsupported,
    };
  }
}

class Program {
  private at = 0;
  private depth = 0;
  private steps = 0;
  private readonly definitions = new Map<string, Definition>();

  constructor(
    private readonly tokens: Token[],
    private readonly builtins: Builtins,
    private readonly calls: Node,
  ) {}

  /** Runs each statement as soon as it is read, so that the rules above an error are still listed. */
  *run(): Steps<void> {
    const variables: Variables = new Map();
    while (this.next.type !== 'end') {
      this.statement()(variables);
      yield;
    }
  }

  private get next(): Token {
    return this.tokens[Math.min(this.at, this.tokens.length - 1)] as Token;
  }

  private accept(wanted: string, type?: Token['type']): Token | undefined {
    const token = this.next;
    const fits = type
      ? token.type === type
      : token.text === wanted && (token.type === 'symbol' || token.type === 'name');
    if (fits) this.at++;
    return fits ? token : undefined;
  }

  private expect(wanted: string, type?: Token['type']): Token {
    return this.accept(wanted, type) ?? this.fail(`expected ${wanted}`);
  }

  private fail(message: string): never {
    const { type, text } = this.next;
    if (type === 'indent') {
      throw new StarlarkError(this.next, 'this line is indented for no reason');
    }
    const unsupported = type !== 'string' && UNSUPPORTED.test(text);
    throw new StarlarkError(
      this.next,
      unsupported ? `Grantwatch does not evaluate "${text}" in a rules file` : message,
      unsupported,
    );
  }

  private spend(span: Span, steps = 1): void {
    if ((this.steps += steps) > MAX_STEPS) {
      throw new StarlarkError(
        span,
        `the file takes more than ${MAX_STEPS} steps to evaluate`,
        true,
      );
    }
  }

  /** One level deeper, in reading or in running. */
  private nested<T>(span: Span, work: () => T): T {
    if (++this.depth > MAX_DEPTH) throw new StarlarkError(span, TOO_DEEP);
    const result = work();
    this.depth--;
    return result;
  }

  private named(): Token | undefined {
    const following = this.tokens[this.at + 1];
    if (this.next.type !== 'name' || following?.type !== 'symbol' || following.text !== '=') {
      return undefined;
    }
    this.at += 2;
    return this.tokens[this.at - 2];
  }

  private statement(): Statement {
    const first = this.next;
    if (this.accept('for')) {
      const loop = this.loopHead();
      const body = this.nested(first, () => this.block());
      return (variables) => this.nested(first, () => loop(variables, () => body(variables)));
    }
    if (this.accept('def')) return this.definition();
    const target = this.named();
    const value = this.accept('pass') ? undefined : this.expression();
    if (this.accept(';')) this.accept('', 'newline');
    else this.expect('the end of the line', 'newline');
    return (variables) => {
      this.spend(first);
      const result = value?.(variables);
      if (target && result) variables.set(target.text, result);
    };
  }

  private block(): Statement {
    this.expect(':');
    if (!this.accept('', 'newline')) return this.statement();
    this.expect('an indented line', 'indent');
    const body: Statement[] = [];
    while (!this.accept('', 'dedent')) body.push(this.statement());
    return (variables) => body.forEach((statement) => statement(variables));
  }

  private loopHead(): (variables: Variables, turn: () => void) => void {
    const names = [this.expect('a name', 'name')];
    while (this.accept(',')) names.push(this.expect('a name', 'name'));
    this.expect('in');
    const list = this.expression();
    return (variables, turn) => {
      const over = list(variables);
      if (over.kind !== 'array') throw new StarlarkError(over.span, 'a loop needs a list');
      for (const item of over.items) {
        this.spend(over.span, names.length);
        names.forEach((name, index) =>
          variables.set(name.text, (names.length > 1 && item.items[index]) || item),
        );
        turn();
      }
    };
  }

  private definition(): Statement {
    const name = this.expect('a name', 'name');
    this.expect('(');
    const parameters = this.listUntil(')', () => ({
      name: this.expect('a name', 'name').text,
      fallback: this.accept('=') && this.expression(),
    }));
    const body = this.nested(name, () => this.block());
    return () => this.definitions.set(name.text, { parameters, body });
  }

  private listUntil<T>(closer: string, read: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(closer)) {
      items.push(read());
      if (!this.accept(',') && this.next.text !== closer) {
        this.fail(`expected a comma or ${closer}`);
      }
    }
    return items;
  }

  private since(first: Span): Span {
    return { start: first.start, end: this.tokens[this.at - 1]?.end ?? first.end };
  }

  private expression(): Expression {
    const first = this.next;
    const terms: Expression[] = [];
    do terms.push(this.nested(first, () => this.term()));
    while (this.accept('+'));
    const span = this.since(first);
    return (variables) =>
      this.nested(span, () => terms.map((term) => term(variables))).reduce((left, right) =>
        this.add(left, right, span),
      );
  }

  private add(left: Node, right: Node, span: Span): Node {
    this.spend(
      span,
      left.items.length +
        right.items.length +
        (left.string?.length ?? 0) +
        (right.string?.length ?? 0),
    );
    if (left.string !== undefined && right.string !== undefined) {
      return new Node('scalar', span, left.string + right.string);
    }
    if (left.kind === 'array' && right.kind === 'array') {
      return this.listOf([...left.items, ...right.items], span);
    }
    throw new StarlarkError(span, '+ needs two strings or two lists');
  }

  private listOf(items: readonly Node[], span: Span, depth = 0): Node {
    const list = new Node('array', span);
    for (const item of items) list.push(this.copy(item, depth + 1));
    return list;
  }

  /** A value can be used many times, and a node has one parent. */
  private copy(node: Node, depth = 0): Node {
    this.spend(node.span, 1 + ((node.string?.length ?? 0) >> 4));
    if (depth > MAX_DEPTH) throw new StarlarkError(node.span, TOO_DEEP);
    return node.kind === 'array'
      ? this.listOf(node.items, node.span, depth)
      : new Node('scalar', node.span, node.value);
  }

  private term(): Expression {
    const token = this.next;
    const scalar = (value: Scalar): Node =>
      new Node('scalar', { start: token.start, end: token.end }, value);
    const lookUp = (variables: Variables, name: string): Node => {
      const value = variables.get(name);
      // The name is not quoted, since it may be a secret that lacks its quotes.
      if (!value) throw new StarlarkError(token, 'a variable here is not defined');
      return value;
    };
    if (this.accept('', 'string')) return () => scalar(token.text);
    if (this.accept('', 'number')) return () => scalar(Number(token.text));
    if (this.accept('', 'template')) {
      return (variables) => {
        this.spend(token, token.text.length);
        return scalar(
          token.text.replace(/\{(\w+)\}/g, (_, name: string) => {
            const value = String(lookUp(variables, name).value);
            this.spend(token, value.length);
            return value;
          }),
        );
      };
    }
    if (this.accept('[')) return this.sequence(token, ']');
    if (this.accept('(')) return this.sequence(token, ')');
    if (token.type !== 'name' || UNSUPPORTED.test(token.text)) this.fail('expected a value');
    this.at++;
    if (this.accept('(')) return this.call(token);
    const constant = CONSTANTS.get(token.text);
    return (variables) =>
      constant === undefined ? lookUp(variables, token.text) : scalar(constant);
  }

  private sequence(opener: Token, closer: string): Expression {
    const head =
      this.next.text === closer && this.next.type === 'symbol' ? undefined : this.expression();
    if (head && closer === ')' && this.accept(')')) return head;
    if (head && this.accept('for')) {
      const loop = this.loopHead();
      this.expect(closer);
      const span = this.since(opener);
      return (variables) => {
        const items: Node[] = [];
        loop(variables, () => items.push(head(variables)));
        return this.listOf(items, span);
      };
    }
    if (head && !this.accept(',') && this.next.text !== closer) {
      this.fail(`expected a comma or ${closer}`);
    }
    const items = [...(head ? [head] : []), ...this.listUntil(closer, () => this.expression())];
    const span = this.since(opener);
    return (variables) =>
      this.listOf(
        items.map((item) => item(variables)),
        span,
      );
  }

  private call(callee: Token): Expression {
    const given = this.listUntil(')', () => ({ name: this.named(), value: this.expression() }));
    const span = this.since(callee);
    return (variables) => {
      this.spend(span);
      const definition = this.definitions.get(callee.text);
      const parameters =
        definition?.parameters.map(({ name }) => name) ?? this.builtins.get(callee.text);
      if (!parameters) {
        throw new StarlarkError(
          callee,
          `${callee.text} is not a known function`,
          LIBRARY.test(callee.text),
        );
      }
      const call = new Node('object', span);
      given.forEach(({ name, value }, index) => {
        const parameter = name?.text ?? parameters[index];
        if (!parameter || !parameters.includes(parameter)) {
          throw new StarlarkError(
            name ?? span,
            `${callee.text} takes no argument ${name?.text ?? index + 1}`,
          );
        }
        if (call.get(parameter)) {
          throw new StarlarkError(name ?? span, `${parameter} is given twice`);
        }
        const argument = this.copy(value(variables));
        call.set(parameter, name ?? argument.span, argument);
      });
      if (definition) this.enter(definition, call, variables);
      else this.calls.push(call).set('function', callee, new Node('scalar', callee, callee.text));
      return new Node('scalar', span, null);
    };
  }

  private enter({ parameters, body }: Definition, call: Node, outer: Variables): void {
    this.spend(call.span, parameters.length + (outer.size >> 3));
    const variables = new Map(outer);
    for (const { name, fallback } of parameters) {
      const value = call.get(name) ?? fallback?.(outer);
      if (!value) throw new StarlarkError(call.span, `the argument ${name} is missing`);
      variables.set(name, value);
    }
    body(variables);
  }
}
