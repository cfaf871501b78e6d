import type { Span } from '../formats/tree.ts';

export interface Splice extends Span {
  text?: string;
}

/** An edit that cannot be made, with the reason. */
export class Refusal extends Error {}

/** Splices that overlap are merged. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let [result, at] = ['', 0];
  for (const { start, end, text: replacement = '' } of [...splices].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    result += text.slice(at, Math.max(at, start)) + replacement;
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}

/** The one splice that turns `before` into `after`. */
export function spliceBetween(before: string, after: string): Required<Splice> {
  let [start, fromEnd] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (
    start + fromEnd < shorter &&
    before[before.length - 1 - fromEnd] === after[after.length - 1 - fromEnd]
  ) {
    fromEnd++;
  }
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
export const lineEndOf = (text: string): string =>
  text.includes('\r\n') ? '\r\n' : text.includes('\r') && !text.includes('\n') ? '\r' : '\n';

/** The end of the line, before its line break. */
export function lineEnd(text: string, offset: number): number {
  const found = text.slice(offset).search(/[\r\n]/);
  return found < 0 ? text.length : offset + found;
}

/** Deletes spans, and with them each line that holds nothing else. */
export function deleting(text: string, spans: readonly Span[]): Splice[] {
  const merged: Span[] = [];
  for (const { start, end } of [...spans].sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && /^[ \t]*$/.test(text.slice(last.end, Math.max(last.end, start)))) {
      last.end = Math.max(last.end, end);
    } else merged.push({ start, end });
  }
  return merged.map(({ start, end }) => {
    const [from, to] = [lineStart(text, start), lineEnd(text, end)];
    const [head, tail] = [text.slice(from, start), text.slice(end, to)];
    if (head.trim() === '' && tail.trim() === '') {
      return {
        start: from,
        end: Math.min(text.length, to + (text.startsWith('\r\n', to) ? 2 : 1)),
      };
    }
    const keepsGap = text[end - 1] !== ',' && head.trim() !== '';
    return keepsGap
      ? { start: start - (head.length - head.trimEnd().length), end }
      : { start, end: end + tail.length - tail.trimStart().length };
  });
}

/** The comma after an entry, past spaces and comments. */
export function commaAfter(text: string, offset: number): Span | undefined {
  const gap = /(?:\s+|\/\/[^\r\n]*|#[^\r\n]*|\/\*[^]*?\*\/)/y;
  let at = (gap.lastIndex = offset);
  while (gap.test(text)) at = gap.lastIndex;
  return text[at] === ',' ? { start: at, end: at + 1 } : undefined;
}
