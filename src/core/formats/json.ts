import { printParseErrorCode, visit } from 'jsonc-parser';
import {
  type Fault,
  MAX_DEPTH,
  Node,
  type Parsed,
  type Scalar,
  type Span,
  TOO_DEEP,
  faultAt,
} from './tree.ts';

/** What a reader of JSON puts up with. */
export interface Dialect {
  comments: boolean;
  trailingCommas: boolean;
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

export const COMMENT = 'comments are not allowed in this file';
export const TRAILING_COMMA = 'a comma before a closing bracket is not allowed in this file';

class TooDeep extends Error {}

/** Reads as much as VS Code's own tolerant parser would, and names the first thing that the dialect forbids. */
export function parseJson(text: string, dialect: Dialect): Parsed {
  const open: Node[] = [];
  let root: Node | undefined;
  let fault: Fault | undefined;
  let key: { name: string; span: Span } | undefined;
  let comma: number | undefined;

  const add = (node: Node): Node => {
    const parent = open.at(-1);
    if (!parent) root ??= node;
    else if (parent.kind === 'array') parent.push(node);
    else if (key) parent.set(key.name, key.span, node);
    key = comma = undefined;
    return node;
  };
  const begin =
    (kind: 'object' | 'array') =>
    (start: number): void => {
      if (open.length >= MAX_DEPTH) {
        fault = faultAt(start, TOO_DEEP);
        throw new TooDeep();
      }
      open.push(add(new Node(kind, { start, end: start + 1 })));
    };
  const end = (offset: number, length: number): void => {
    if (comma !== undefined && length > 0 && !dialect.trailingCommas) {
      fault ??= faultAt(comma, TRAILING_COMMA);
    }
    comma = undefined;
    const node = open.pop();
    if (node) node.span.end = offset + length;
  };

  try {
    visit(
      text,
      {
        onObjectBegin: begin('object'),
        onArrayBegin: begin('array'),
        onObjectEnd: end,
        onArrayEnd: end,
        onObjectProperty: (name, start, length) => {
          key = { name, span: { start, end: start + length } };
          comma = undefined;
        },
        onLiteralValue: (value: Scalar, start, length) =>
          add(new Node('scalar', { start, end: start + length }, value)),
        onSeparator: (character, offset) => (comma = character === ',' ? offset : undefined),
        onComment: (start, length) => {
          if (!dialect.comments) {
            fault ??= { span: { start, end: start + length }, message: COMMENT };
          }
        },
        onError: (code, offset) =>
          (fault ??= faultAt(
            Math.min(offset, text.trimEnd().length - 1),
            causeOf(printParseErrorCode(code), text, offset),
          )),
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return { fault };
  }
  if (root && root.kind !== 'object') {
    return { fault: fault ?? faultAt(root.span.start, 'the file must hold one JSON object') };
  }
  return { root, fault };
}

function causeOf(code: string, text: string, offset: number): string {
  if (text.startsWith('<<<<<<<', offset)) return 'a merge conflict is not resolved';
  if (/[“”‘’]/.test(text.charAt(offset))) return 'a typographic quote stands in place of "';
  return CAUSES[code] ?? 'this is not valid JSON';
}
