import type { Span } from '../formats/tree.ts';

export interface Splice extends Span {
  text?: string;
}

/** An edit that cannot be made, with the reason. */
export class Refusal extends Error {}

/** Spaces, a `//` or `#` comment, or a block comment. */
const SPACE_OR_COMMENT = /\s+|\/\/[^\r\n]*|#[^\r\n]*|\/\*[^]*?\*\//y;

/** Splices that overlap are merged. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const ordered = [...splices].sort((a, b) => a.start - b.start || a.end - b.end);
  let result = '';
  let at = 0;
  for (const { start, end, text: replacement = '' } of ordered) {
    result += text.slice(at, Math.max(at, start)) + replacement;
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}

/** The one splice that turns `before` into `after`. */
export function spliceBetween(before: string, after: string): Required<Splice> {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let fromEnd = 0;
  while (start + fromEnd < shorter && before.at(-1 - fromEnd) === after.at(-1 - fromEnd)) fromEnd++;

  // An editor cannot point between \r and \n.
  if (before[start - 1] === '\r') start--;
  if (fromEnd > 0 && before[before.length - fromEnd - 1] === '\r') fromEnd--;
  return { start, end: before.length - fromEnd, text: after.slice(start, after.length - fromEnd) };
}

export function lineStart(text: string, offset: number): number {
  let at = offset;
  while (at > 0 && text[at - 1] !== '\n' && text[at - 1] !== '\r') at--;
  return at;
}

export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset + 1))?.[0] ?? '';

export function lineEndOf(text: string): string {
  if (text.includes('\r\n')) return '\r\n';
  return text.includes('\r') && !text.includes('\n') ? '\r' : '\n';
}

/** The end of a span, before the spaces and line breaks that it ends in. */
export const trimmedEnd = (text: string, { start, end }: Span): number =>
  start + text.slice(start, end).trimEnd().length;

/** The end of the line, before its line break. */
export function lineEnd(text: string, offset: number): number {
  const found = text.slice(offset).search(/[\r\n]/);
  return found < 0 ? text.length : offset + found;
}

/** Deletes spans, and with them each line that holds nothing else. */
export const deleting = (text: string, spans: readonly Span[]): Splice[] =>
  joinNeighbours(text, spans).map((span) => withItsSpace(text, span));

/** Joins the spans that have only blanks between them. */
function joinNeighbours(text: string, spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of [...spans].sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    const isNeighbour = last && /^[ \t]*$/.test(text.slice(last.end, start));
    if (isNeighbour) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** The span with its line if it is alone there, and else with the blanks on one side of it. */
function withItsSpace(text: string, { start, end }: Span): Span {
  const from = lineStart(text, start);
  const to = lineEnd(text, end);
  const head = text.slice(from, start).trimEnd();
  const tail = text.slice(end, to).trimStart();

  if (head === '' && tail === '') {
    const breakLength = text.startsWith('\r\n', to) ? 2 : 1;
    return { start: from, end: Math.min(text.length, to + breakLength) };
  }
  if (head === '' || text[end - 1] === ',') return { start, end: to - tail.length };
  return { start: from + head.length, end };
}

/** The comma after an entry, past spaces and comments. */
export function commaAfter(text: string, offset: number): Span | undefined {
  let at = offset;
  SPACE_OR_COMMENT.lastIndex = at;
  while (SPACE_OR_COMMENT.test(text)) at = SPACE_OR_COMMENT.lastIndex;
  return text[at] === ',' ? { start: at, end: at + 1 } : undefined;
}
