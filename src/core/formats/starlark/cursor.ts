import type { Span } from '../tree.ts';
import { StarlarkError } from './error.ts';
import type { Token } from './tokens.ts';

/** The keywords and operators of Starlark that we do not evaluate. */
export const UNSUPPORTED = [
  ...['if', 'elif', 'else', 'return', 'lambda', 'load', 'break', 'continue'],
  ...['not', 'and', 'or', 'in', '==', '!=', '<=', '>=', '<', '>'],
  ...['{', '[', '.', '%', '*', '/', '|', '-', '+='],
];

/** A place in a file's tokens. `accept` moves past a token if it fits, and `expect` insists. */
export class Cursor {
  private at = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  get next(): Token {
    return this.tokens[Math.min(this.at, this.tokens.length - 1)] as Token;
  }

  /** Whether a symbol or keyword comes next. */
  sees(text: string): boolean {
    const { next } = this;
    return next.text === text && (next.type === 'symbol' || next.type === 'name');
  }

  accept(text: string): boolean {
    const fits = this.sees(text);
    if (fits) this.at++;
    return fits;
  }

  acceptType(type: Token['type']): boolean {
    const fits = this.next.type === type;
    if (fits) this.at++;
    return fits;
  }

  /** Moves past `name =`, and returns the name. */
  acceptAssignment(): Token | undefined {
    const name = this.next;
    const sign = this.tokens[this.at + 1];
    if (name.type !== 'name' || sign?.type !== 'symbol' || sign.text !== '=') return undefined;
    this.at += 2;
    return name;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`expected ${text}`);
  }

  expectType(type: Token['type'], description: string): Token {
    const token = this.next;
    if (!this.acceptType(type)) this.fail(`expected ${description}`);
    return token;
  }

  expectName(): Token {
    return this.expectType('name', 'a name');
  }

  /** The last item of a list needs no comma. */
  expectComma(closer: string): void {
    if (this.accept(',') || this.next.text === closer) return;
    this.fail(`expected a comma or ${closer}`);
  }

  listUntil<T>(closer: string, read: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(closer)) {
      items.push(read());
      this.expectComma(closer);
    }
    return items;
  }

  /** From `first` to the last token that was read. */
  since(first: Span): Span {
    return { start: first.start, end: this.tokens[this.at - 1]?.end ?? first.end };
  }

  fail(message: string): never {
    const { next } = this;
    if (next.type === 'indent') {
      throw new StarlarkError(next, 'this line is indented for no reason');
    }
    if (next.type !== 'string' && UNSUPPORTED.includes(next.text)) {
      const why = `Grantwatch does not evaluate "${next.text}" in a rules file`;
      throw new StarlarkError(next, why, true);
    }
    throw new StarlarkError(next, message);
  }
}
