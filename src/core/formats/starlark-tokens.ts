import type { Steps } from '../base/steps.ts';
import type { Span } from './tree.ts';

export interface Token extends Span {
  type:
    'name' | 'string' | 'template' | 'number' | 'symbol' | 'newline' | 'indent' | 'dedent' | 'end';
  text: string;
}

export class StarlarkError extends Error {
  constructor(
    readonly span: Span,
    message: string,
    /** The text may be good Starlark of a form that we do not evaluate. */
    readonly unsupported = false,
  ) {
    super(message);
  }
}

const TOKEN =
  /(?<space>[ \t]+|#[^\r\n]*|\\\r?\n)|(?<newline>\r?\n)|(?<prefix>[rf]?)(?<quote>"""|'''|["'])|(?<name>[A-Za-z_]\w*)|(?<number>\d+)|(?<symbol>[=!<>+]=|[-+*/%()[\]{},:;.=<>|])/y;
const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\\': '\\',
  '"': '"',
  "'": "'",
  '\n': '',
};

export function* tokenize(text: string): Steps<Token[]> {
  const tokens: Token[] = [];
  const indents = [0];
  let [offset, lineStart, depth] = [0, 0, 0];
  const emit = (type: Token['type'], value: string, start: number): void =>
    void tokens.push({ type, text: value, start, end: Math.max(offset, start + 1) });
  const atLineStart = (): boolean => tokens.length === 0 || tokens.at(-1)?.type === 'newline';
  const indentTo = (width: number, start: number): void => {
    if (width > (indents.at(-1) ?? 0)) {
      indents.push(width);
      emit('indent', '', start);
    }
    for (; width < (indents.at(-1) ?? 0); indents.pop()) emit('dedent', '', start);
    if (width !== indents.at(-1)) {
      throw new StarlarkError({ start, end: start + 1 }, 'the indentation matches no outer line');
    }
  };

  while (offset < text.length) {
    const start = (TOKEN.lastIndex = offset);
    const found = TOKEN.exec(text)?.groups;
    if (!found) {
      throw new StarlarkError(
        { start, end: start + 1 },
        'this character is not valid in a rules file',
      );
    }
    offset = TOKEN.lastIndex;
    if (found.space) continue;
    if (found.newline) {
      if (depth === 0 && !atLineStart()) emit('newline', '', start);
      lineStart = offset;
      yield;
      continue;
    }
    if (atLineStart()) indentTo(start - lineStart, start);
    if (found.quote) {
      const body = readString(text, offset, found.quote, start);
      const value = body.replaceAll('\r\n', '\n');
      offset += body.length + found.quote.length;
      emit(
        found.prefix === 'f' ? 'template' : 'string',
        found.prefix === 'r' ? value : unescape(value),
        start,
      );
    } else {
      if (found.symbol && '([{'.includes(found.symbol)) depth++;
      if (found.symbol && ')]}'.includes(found.symbol)) depth--;
      emit(
        found.name ? 'name' : found.number ? 'number' : 'symbol',
        text.slice(start, offset),
        start,
      );
    }
  }
  const last = Math.max(0, text.trimEnd().length - 1);
  if (!atLineStart()) emit('newline', '', last);
  indentTo(0, last);
  emit('end', '', last);
  return tokens;
}

function readString(text: string, from: number, quote: string, start: number): string {
  for (
    let at = from;
    at < text.length && (quote.length > 1 || text[at] !== '\n');
    at += text.startsWith('\\\r\n', at) ? 3 : text[at] === '\\' ? 2 : 1
  ) {
    if (text.startsWith(quote, at)) return text.slice(from, at);
  }
  throw new StarlarkError({ start, end: from }, 'a string is not closed');
}

const unescape = (body: string): string =>
  body.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi,
    (whole, byte?: string, unit?: string, other?: string) =>
      other === undefined
        ? String.fromCharCode(parseInt(byte ?? unit ?? '', 16))
        : (ESCAPES[other] ?? whole),
  );
