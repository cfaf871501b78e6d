// Finds where a word stands in a file. A command reaches us through the quoting of YAML or JSON,
// of a shell and of variables, so its words have lost their offsets.
import { Node, type Plain, type Span } from '../../formats/tree.ts';

const WORD_CHARACTER = /[\w-]/;
const COMMENT_LINE = /^\s*(#|\/\/)/;

/** Each place where `word` stands whole, and starts within the span. */
export function placesOf(word: string, text: string, { start, end }: Span): number[] {
  if (word === '') return [];
  const runsOn = (inside: string | undefined, outside = ' '): boolean =>
    WORD_CHARACTER.test(inside ?? '') && WORD_CHARACTER.test(outside);

  const places: number[] = [];
  let at = text.indexOf(word, start);
  while (at >= 0 && at < end) {
    const isPart = runsOn(word[0], text[at - 1]) || runsOn(word.at(-1), text[at + word.length]);
    if (!isPart) places.push(at);
    at = text.indexOf(word, at + word.length);
  }
  return places;
}

/** Goes through one stretch of a file, word by word. */
export class Finder {
  private cursor: number;

  constructor(
    private readonly text: string,
    private readonly within: Span,
  ) {
    this.cursor = within.start;
  }

  /** A word that the stretch lacks comes from a variable, and is looked for in the whole file. */
  find(word: string): Span | undefined {
    const [next] = placesOf(word, this.text, { start: this.cursor, end: this.within.end });
    if (next !== undefined) this.cursor = next + word.length;
    const start = next ?? this.elsewhere(word);
    return start === undefined ? undefined : { start, end: start + word.length };
  }

  /** A value as a tree, each part where it stands, or else at `fallback`. */
  graft(value: Plain, fallback: Span): Node {
    if (value === null || typeof value !== 'object') {
      return new Node('scalar', this.find(String(value)) ?? fallback, value);
    }
    if (Array.isArray(value)) {
      const list = new Node('array', fallback, null);
      for (const item of value) list.push(this.graft(item, fallback));
      return list;
    }
    const table = new Node('object', fallback, null);
    for (const [key, member] of Object.entries(value)) {
      const keySpan = this.find(key) ?? fallback;
      table.set(key, keySpan, this.graft(member, keySpan));
    }
    return table;
  }

  private elsewhere(word: string): number | undefined {
    const { text, within } = this;
    const isCode = (at: number): boolean =>
      !COMMENT_LINE.test(text.slice(text.lastIndexOf('\n', at) + 1, at));
    const places = placesOf(word, text, { start: 0, end: text.length }).filter(isCode);
    return places.findLast((at) => at < within.end) ?? places[0];
  }
}
