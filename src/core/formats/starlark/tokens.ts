import type { Steps } from '../../base/steps.ts';
import type { Span } from '../tree.ts';
import { StarlarkError } from './error.ts';

export interface Token extends Span {
  type:
    'name' | 'string' | 'template' | 'number' | 'symbol' | 'newline' | 'indent' | 'dedent' | 'end';
  text: string;
}

/** What can come next in the text. The first that matches counts. */
const LEXEMES = [
  // Blanks, a comment, or a backslash that continues the line.
  String.raw`(?<space>[ \t]+|#[^\r\n]*|\\\r?\n)`,
  String.raw`(?<newline>\r?\n)`,
  // The start of a string, which may be raw or an f-string.
  `(?<prefix>[rf]?)(?<quote>"""|'{3}|["'])`,
  String.raw`(?<name>[A-Za-z_]\w*)`,
  String.raw`(?<number>\d+)`,
  String.raw`(?<symbol>[=!<>+]=|[-+*/%()[\]{},:;.=<>|])`,
];
/** `\x41`, `\u0041`, or a backslash and any other character. */
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi;
const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\\': '\\',
  '"': '"',
  "'": "'",
  '\n': '',
};

export const tokenize = (text: string): Steps<Token[]> => new Tokenizer(text).run();

class Tokenizer {
  private readonly lexeme = new RegExp(LEXEMES.join('|'), 'y');
  private readonly tokens: Token[] = [];
  /** The widths of the open blocks' indents. */
  private readonly indents = [0];
  private offset = 0;
  private lineStart = 0;
  private openBrackets = 0;

  constructor(private readonly text: string) {}

  *run(): Steps<Token[]> {
    while (this.offset < this.text.length) {
      const start = this.offset;
      const found = this.readLexeme();
      if (found.newline) {
        this.endLine(start);
        yield;
      } else if (!found.space) {
        this.addToken(found, start);
      }
    }

    const last = Math.max(0, this.text.trimEnd().length - 1);
    if (!this.atLineStart()) this.emit('newline', '', last);
    this.indentTo(0, last);
    this.emit('end', '', last);
    return this.tokens;
  }

  private readLexeme(): Record<string, string> {
    const start = this.offset;
    this.lexeme.lastIndex = start;
    const found = this.lexeme.exec(this.text)?.groups;
    if (!found) throw errorAt(start, 'this character is not valid in a rules file');
    this.offset = this.lexeme.lastIndex;
    return found;
  }

  /** Between brackets, a line end does not end the statement. */
  private endLine(start: number): void {
    if (this.openBrackets === 0 && !this.atLineStart()) this.emit('newline', '', start);
    this.lineStart = this.offset;
  }

  private addToken(found: Record<string, string>, start: number): void {
    if (this.atLineStart()) this.indentTo(start - this.lineStart, start);

    if (found.quote) this.addString(found.prefix, found.quote, start);
    else if (found.name) this.emit('name', found.name, start);
    else if (found.number) this.emit('number', found.number, start);
    else if (found.symbol) this.addSymbol(found.symbol, start);
  }

  private addString(prefix: string | undefined, quote: string, start: number): void {
    const end = closingQuote(this.text, this.offset, quote);
    if (end === undefined) {
      throw new StarlarkError({ start, end: this.offset }, 'a string is not closed');
    }
    const body = this.text.slice(this.offset, end).replaceAll('\r\n', '\n');
    this.offset = end + quote.length;

    const type = prefix === 'f' ? 'template' : 'string';
    this.emit(type, prefix === 'r' ? body : unescape(body), start);
  }

  private addSymbol(symbol: string, start: number): void {
    if ('([{'.includes(symbol)) this.openBrackets++;
    if (')]}'.includes(symbol)) this.openBrackets--;
    this.emit('symbol', symbol, start);
  }

  private get indent(): number {
    return this.indents.at(-1) ?? 0;
  }

  private indentTo(width: number, start: number): void {
    if (width > this.indent) {
      this.indents.push(width);
      this.emit('indent', '', start);
    }
    while (width < this.indent) {
      this.indents.pop();
      this.emit('dedent', '', start);
    }
    if (width !== this.indent) throw errorAt(start, 'the indentation matches no outer line');
  }

  private atLineStart(): boolean {
    return this.tokens.length === 0 || this.tokens.at(-1)?.type === 'newline';
  }

  private emit(type: Token['type'], text: string, start: number): void {
    this.tokens.push({ type, text, start, end: Math.max(this.offset, start + 1) });
  }
}

const errorAt = (start: number, message: string): StarlarkError =>
  new StarlarkError({ start, end: start + 1 }, message);

function closingQuote(text: string, from: number, quote: string): number | undefined {
  const spansLines = quote.length > 1;
  let at = from;
  while (at < text.length && (spansLines || text[at] !== '\n')) {
    if (text.startsWith(quote, at)) return at;

    if (text.startsWith('\\\r\n', at)) at += 3;
    else if (text[at] === '\\') at += 2;
    else at++;
  }
  return undefined;
}

const unescape = (body: string): string =>
  body.replace(ESCAPE, (whole, byte?: string, unit?: string, other?: string) => {
    if (other !== undefined) return ESCAPES[other] ?? whole;
    return String.fromCharCode(parseInt(byte ?? unit ?? '', 16));
  });
