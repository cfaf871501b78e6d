import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { type Attempt, pastLimit } from './limits.ts';
import { MAX_DEPTH, Node, type Scalar, type Span, TOO_DEEP, faultAt, tooDeepAt } from './tree.ts';

const MAX_LENGTH = 100_000;
const MAX_NODES = 50_000;
const MAX_ALIASES = 100;

/** A bracket or comma, an indicator such as the dash of a list, or a line end with its indent. */
const NESTING_TOKEN = /[[\]{},]|[-?:](?=\s)|\n */g;

class TooMany extends Error {}

/** YAML counts a lone CR as a line end, and its parser does not. */
export const withLineFeeds = (text: string): string => text.replace(/\r(?!\n)/g, '\n');

/**
 * The parser recurses with no limit, and V8 can abort near the end of its stack. So this estimates
 * the depth from the brackets, indents and indicators.
 */
function isTooDeep(text: string): boolean {
  let brackets = 0;
  let blocks = 0;
  for (const [token] of text.matchAll(NESTING_TOKEN)) {
    if (token === '[' || token === '{') brackets++;
    else if (token === ']' || token === '}') brackets = Math.max(0, brackets - 1);
    else if (token.startsWith('\n')) blocks = token.length;
    else if (token !== ',') blocks++;
    else if (brackets > 0) blocks = 0;

    if (brackets > MAX_DEPTH || blocks > 5 * MAX_DEPTH) return true;
  }
  return false;
}

/** `offset` is where the text starts in its file. */
export function parseYaml(text: string, offset = 0, maxLength = MAX_LENGTH): Attempt {
  if (text.length > maxLength) return pastLimit('the YAML', maxLength, 'characters', offset);
  const lines = withLineFeeds(text);
  if (isTooDeep(lines)) return { fault: tooDeepAt(offset) };

  try {
    return readDocument(parseDocument(lines, { uniqueKeys: false, prettyErrors: false }), offset);
  } catch (error) {
    if (error instanceof TooMany) {
      return pastLimit('the YAML', MAX_NODES, `values or ${MAX_ALIASES} aliases`, offset);
    }
    if (error instanceof RangeError) return { fault: tooDeepAt(offset) };
    throw error;
  }
}

function readDocument(document: Document, offset: number): Attempt {
  const [error] = document.errors;
  if (error?.code === 'RESOURCE_EXHAUSTION') return { fault: tooDeepAt(offset) };
  if (error) {
    const cause = error.code.toLowerCase().replaceAll('_', ' ');
    return { fault: faultAt(offset + error.pos[0], `this is not valid YAML (${cause})`) };
  }

  if (!document.contents) return {};
  if (!isMap(document.contents)) {
    return { fault: faultAt(offset, 'the YAML must be a list of keys and values') };
  }
  return { root: new TreeBuilder(document, offset).build(document.contents, 0) };
}

class TreeBuilder {
  private nodes = 0;
  private aliases = 0;

  constructor(
    private readonly document: Document,
    private readonly offset: number,
  ) {}

  build(written: unknown, depth: number): Node {
    if (depth > MAX_DEPTH) throw new RangeError(TOO_DEEP);
    this.count(written);
    const value = isAlias(written) ? written.resolve(this.document) : written;
    const span = this.spanOf(written);

    if (isSeq(value)) {
      const list = new Node('array', span, null);
      for (const item of value.items) list.push(this.build(item, depth + 1));
      return list;
    }
    if (isMap(value)) {
      const table = new Node('object', span, null);
      for (const { key, value: member } of value.items) {
        const name = isScalar(key) ? String(key.value) : '';
        table.set(name, this.spanOf(key), this.build(member, depth + 1));
      }
      return table;
    }
    const isPlain = isScalar(value) && typeof value.value !== 'object';
    return new Node('scalar', span, isPlain ? (value.value as Scalar) : null);
  }

  /** Aliases can multiply a small file without end, and each is a search of the whole document. */
  private count(written: unknown): void {
    this.nodes++;
    if (isAlias(written)) this.aliases++;
    if (this.nodes > MAX_NODES || this.aliases > MAX_ALIASES) throw new TooMany();
  }

  private spanOf(value: unknown): Span {
    const range = isNode(value) ? value.range : undefined;
    const [start = 0, end = 0] = range ?? [];
    return { start: this.offset + start, end: this.offset + end };
  }
}
