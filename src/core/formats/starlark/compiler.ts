// Starlark's grammar. Each construct is read, and compiled to a closure that runs it.
import type { Node, Scalar } from '../tree.ts';
import { type Cursor, UNSUPPORTED } from './cursor.ts';
import {
  type Expression,
  type Loop,
  type Runtime,
  type Statement,
  lookUp,
  scalarAt,
} from './runtime.ts';
import type { Token } from './tokens.ts';

const CONSTANTS = new Map<string, Scalar>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

export class Compiler {
  constructor(
    private readonly cursor: Cursor,
    private readonly runtime: Runtime,
  ) {}

  statement(): Statement {
    const first = this.cursor.next;
    if (this.cursor.accept('for')) return this.forStatement(first);
    if (this.cursor.accept('def')) return this.definition();
    return this.simpleStatement(first);
  }

  /** An assignment, an expression or `pass`. */
  private simpleStatement(first: Token): Statement {
    const { cursor, runtime } = this;
    const target = cursor.acceptAssignment();
    const value = cursor.accept('pass') ? undefined : this.expression();
    if (cursor.accept(';')) cursor.acceptType('newline');
    else cursor.expectType('newline', 'the end of the line');

    return (variables) => {
      runtime.spend(first);
      const result = value?.(variables);
      if (target && result) variables.set(target.text, result);
    };
  }

  private forStatement(first: Token): Statement {
    const { runtime } = this;
    const loop = this.loopHead();
    const body = runtime.nested(first, () => this.block());
    return (variables) => {
      const turn = (): void => body(variables);
      runtime.nested(first, () => runtime.repeat(loop, variables, turn));
    };
  }

  private loopHead(): Loop {
    const { cursor } = this;
    const names = [cursor.expectName()];
    while (cursor.accept(',')) names.push(cursor.expectName());
    cursor.expect('in');
    return { names, list: this.expression() };
  }

  private definition(): Statement {
    const { cursor, runtime } = this;
    const name = cursor.expectName();
    cursor.expect('(');
    const parameters = cursor.listUntil(')', () => ({
      name: cursor.expectName().text,
      fallback: cursor.accept('=') ? this.expression() : undefined,
    }));
    const body = runtime.nested(name, () => this.block());
    return () => runtime.definitions.set(name.text, { parameters, body });
  }

  private block(): Statement {
    const { cursor } = this;
    cursor.expect(':');
    if (!cursor.acceptType('newline')) return this.statement();

    cursor.expectType('indent', 'an indented line');
    const body: Statement[] = [];
    while (!cursor.acceptType('dedent')) body.push(this.statement());
    return (variables) => body.forEach((statement) => statement(variables));
  }

  /** Terms with `+` between them. */
  private expression(): Expression {
    const { cursor, runtime } = this;
    const first = cursor.next;
    const readTerm = (): Expression => runtime.nested(first, () => this.term());
    const terms = [readTerm()];
    while (cursor.accept('+')) terms.push(readTerm());

    const span = cursor.since(first);
    return (variables) => {
      const values = runtime.nested(span, () => terms.map((term) => term(variables)));
      return values.reduce((left, right) => runtime.add(left, right, span));
    };
  }

  private term(): Expression {
    const { cursor, runtime } = this;
    const token = cursor.next;
    if (cursor.acceptType('string')) return () => scalarAt(token, token.text);
    if (cursor.acceptType('number')) return () => scalarAt(token, Number(token.text));
    if (cursor.acceptType('template')) return (variables) => runtime.fill(token, variables);
    if (cursor.accept('[')) return this.sequence(token, ']');
    if (cursor.accept('(')) return this.sequence(token, ')');

    if (UNSUPPORTED.includes(token.text)) cursor.fail('expected a value');
    cursor.expectType('name', 'a value');
    if (cursor.accept('(')) return this.call(token);

    const constant = CONSTANTS.get(token.text);
    if (constant !== undefined) return () => scalarAt(token, constant);
    return (variables) => lookUp(variables, token.text, token);
  }

  /** A list, a tuple, a comprehension, or one expression in parentheses. */
  private sequence(opener: Token, closer: string): Expression {
    const { cursor } = this;
    if (cursor.accept(closer)) return this.list(opener, []);

    const head = this.expression();
    if (closer === ')' && cursor.accept(')')) return head;
    if (cursor.accept('for')) return this.comprehension(opener, head, closer);

    cursor.expectComma(closer);
    const rest = cursor.listUntil(closer, () => this.expression());
    return this.list(opener, [head, ...rest]);
  }

  private list(opener: Token, items: readonly Expression[]): Expression {
    const span = this.cursor.since(opener);
    return (variables) => {
      const values = items.map((item) => item(variables));
      return this.runtime.listOf(values, span);
    };
  }

  private comprehension(opener: Token, item: Expression, closer: string): Expression {
    const loop = this.loopHead();
    this.cursor.expect(closer);

    const span = this.cursor.since(opener);
    return (variables) => {
      const values: Node[] = [];
      this.runtime.repeat(loop, variables, () => values.push(item(variables)));
      return this.runtime.listOf(values, span);
    };
  }

  private call(callee: Token): Expression {
    const { cursor, runtime } = this;
    const given = cursor.listUntil(')', () => ({
      name: cursor.acceptAssignment(),
      value: this.expression(),
    }));
    const call = { callee, given, span: cursor.since(callee) };
    return (variables) => runtime.call(call, variables);
  }
}
