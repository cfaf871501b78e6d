import { type JSONVisitor, type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import {
  type Fault,
  MAX_DEPTH,
  Node,
  type Parsed,
  type Scalar,
  type Span,
  faultAt,
  tooDeepAt,
} from './tree.ts';

/** What a reader of JSON puts up with. */
export interface Dialect {
  comments: boolean;
  trailingCommas: boolean;
  /** The file may be a list, which then stands under this key of a root that it does not spell. */
  listKey?: string;
}

const CAUSES: Record<string, string> = {
  CommaExpected: 'a comma is missing',
  ColonExpected: 'a colon is missing',
  ValueExpected: 'a value is missing',
  PropertyNameExpected: 'a key in double quotes is missing',
  CloseBraceExpected: 'a closing brace is missing',
  CloseBracketExpected: 'a closing bracket is missing',
  EndOfFileExpected: 'there is text after the end of the JSON',
  UnexpectedEndOfString: 'a string is not closed',
  UnexpectedEndOfComment: 'a comment is not closed',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled',
  InvalidCharacter: 'a string holds a raw control character',
};

const COMMENT = 'comments are not allowed in this file';
const TRAILING_COMMA = 'a comma before a closing bracket is not allowed in this file';

/** Whether a more tolerant dialect would put up with the fault. */
export const isLax = ({ cause }: Fault): boolean =>
  cause === 'comment' || cause === 'trailing-comma';

class TooDeep extends Error {}

/**
 * Reads as much as VS Code's own tolerant parser would, and names the first thing that the dialect
 * forbids.
 */
export function parseJson(text: string, dialect: Dialect): Parsed {
  const builder = new TreeBuilder(text, dialect);
  try {
    visit(text, builder.visitor(), { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return { fault: builder.fault };
  }

  const { root, fault } = builder;
  if (root?.kind === 'array' && dialect.listKey !== undefined) {
    const holder = new Node('object', root.span);
    holder.set(dialect.listKey, root.span, root);
    return { root: holder, fault };
  }
  if (root && root.kind !== 'object') {
    return { fault: fault ?? faultAt(root.span.start, 'the file must hold one JSON object') };
  }
  return { root, fault };
}

class TreeBuilder {
  root?: Node;
  fault?: Fault;
  /** The objects and lists that have begun and not ended, the innermost last. */
  private readonly open: Node[] = [];
  /** The key that waits for its value. */
  private key?: { name: string; span: Span };
  /** The offset of a comma that nothing has followed yet. */
  private comma?: number;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
  ) {}

  visitor(): JSONVisitor {
    return {
      onObjectBegin: (start) => this.begin('object', start),
      onArrayBegin: (start) => this.begin('array', start),
      onObjectEnd: (offset, length) => this.end(offset, length),
      onArrayEnd: (offset, length) => this.end(offset, length),
      onObjectProperty: (name, start, length) => {
        this.key = { name, span: { start, end: start + length } };
        this.comma = undefined;
      },
      onLiteralValue: (value: Scalar, start, length) =>
        this.add(new Node('scalar', { start, end: start + length }, value)),
      onSeparator: (character, offset) => {
        this.comma = character === ',' ? offset : undefined;
      },
      onComment: (start, length) => this.comment({ start, end: start + length }),
      onError: (code, offset) => this.error(code, offset),
    };
  }

  private add(node: Node): void {
    const parent = this.open.at(-1);
    if (!parent) this.root ??= node;
    else if (parent.kind === 'array') parent.push(node);
    else if (this.key) parent.set(this.key.name, this.key.span, node);

    this.key = undefined;
    this.comma = undefined;
  }

  private begin(kind: 'object' | 'array', start: number): void {
    if (this.open.length >= MAX_DEPTH) {
      this.fault = tooDeepAt(start);
      throw new TooDeep();
    }
    const node = new Node(kind, { start, end: start + 1 });
    this.add(node);
    this.open.push(node);
  }

  /** `length` is 0 where the closing bracket is missing. */
  private end(offset: number, length: number): void {
    if (this.comma !== undefined && length > 0 && !this.dialect.trailingCommas) {
      this.fault ??= { ...faultAt(this.comma, TRAILING_COMMA), cause: 'trailing-comma' };
    }
    this.comma = undefined;

    const node = this.open.pop();
    if (node) node.span.end = offset + length;
  }

  private comment(span: Span): void {
    if (!this.dialect.comments) this.fault ??= { span, message: COMMENT, cause: 'comment' };
  }

  private error(code: ParseErrorCode, offset: number): void {
    if (this.fault) return;
    const lastCharacter = this.text.trimEnd().length - 1;
    const message = causeOf(printParseErrorCode(code), this.text, offset);
    this.fault = faultAt(Math.min(offset, lastCharacter), message);
  }
}

function causeOf(code: string, text: string, offset: number): string {
  if (text.startsWith('<<<<<<<', offset)) return 'a merge conflict is not resolved';
  if (/[“”‘’]/.test(text.charAt(offset))) return 'a typographic quote stands in place of "';
  return CAUSES[code] ?? 'this is not valid JSON';
}
