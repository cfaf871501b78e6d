import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { type Attempt, pastLimit } from './limits.ts';
import {
  MAX_DEPTH,
  NUL_BYTES,
  Node,
  type Parsed,
  type Scalar,
  type Span,
  TOO_DEEP,
  faultAt,
} from './tree.ts';

const MAX_LENGTH = 100_000;
const MAX_NODES = 50_000;
const MAX_ALIASES = 100;

class TooMany extends Error {}

/** YAML counts a lone CR as a line end, and its parser does not. */
const withLineFeeds = (text: string): string => text.replace(/\r(?!\n)/g, '\n');

/** The parser recurses with no limit, and V8 can abort near the end of its stack. So this estimates the depth from the brackets, indents and indicators. */
function isTooDeep(text: string): boolean {
  let [brackets, blocks] = [0, 0];
  for (const [token] of text.matchAll(/[[\]{},]|[-?:](?=\s)|\n */g)) {
    if (token === '[' || token === '{') brackets++;
    else if (token === ']' || token === '}') brackets = Math.max(0, brackets - 1);
    else if (token === ',') blocks = brackets > 0 ? 0 : blocks;
    else blocks = token.startsWith('\n') ? token.length : blocks + 1;
    if (brackets > MAX_DEPTH || blocks > 5 * MAX_DEPTH) return true;
  }
  return false;
}

export function parseYaml(text: string, offset = 0): Attempt {
  if (text.length > MAX_LENGTH) return pastLimit('the YAML', MAX_LENGTH, 'characters', offset);
  const lines = withLineFeeds(text);
  if (isTooDeep(lines)) return { fault: faultAt(offset, TOO_DEEP) };
  try {
    const document = parseDocument(lines, { uniqueKeys: false, prettyErrors: false });
    const [error] = document.errors;
    if (error?.code === 'RESOURCE_EXHAUSTION') throw new RangeError(TOO_DEEP);
    if (error) {
      return {
        fault: faultAt(
          offset + error.pos[0],
          `this is not valid YAML (${error.code.toLowerCase().replaceAll('_', ' ')})`,
        ),
      };
    }
    if (!document.contents) return {};
    if (!isMap(document.contents)) {
      return { fault: faultAt(offset, 'the YAML must be a list of keys and values') };
    }
    return { root: build(document, offset) };
  } catch (error) {
    if (error instanceof TooMany) {
      return pastLimit('the YAML', MAX_NODES, `values or ${MAX_ALIASES} aliases`, offset);
    }
    if (!(error instanceof RangeError)) throw error;
    return { fault: faultAt(offset, TOO_DEEP) };
  }
}

/** The YAML between the `---` lines at the top of a Markdown file. */
export function parseFrontMatter(written: string): Attempt {
  const text = withLineFeeds(written);
  const opening = /^\s*---[ \t]*\r?\n/.exec(text)?.[0];
  if (opening === undefined) {
    // UTF-16 without a byte order mark would pass for a file with no front matter.
    return text.includes('\0') ? { fault: faultAt(text.indexOf('\0'), NUL_BYTES) } : {};
  }
  const length = text.slice(opening.length).search(/^---[ \t]*\r?$/m);
  if (length < 0) {
    return { fault: faultAt(opening.indexOf('-'), 'the front matter has no closing ---') };
  }
  const body = text.slice(opening.length, opening.length + length);
  const whole = parseYaml(body, opening.length);
  return whole.fault && !whole.unsupported && whole.fault.message !== TOO_DEEP
    ? keyByKey(body, opening.length)
    : whole;
}

// People write `description: Use when: x`, which agents accept, and which makes a YAML parser lose the keys after it.
function keyByKey(body: string, offset: number): Parsed {
  const root = new Node('object', { start: offset, end: offset + body.length });
  const keys = [...body.matchAll(/^([\w-]+):[ \t]*/gm)];
  let fault: Parsed['fault'];
  keys.forEach((match, index) => {
    const [lead, name = ''] = match;
    const start = offset + match.index;
    const chunk = body.slice(match.index, keys[index + 1]?.index);
    const parsed = parseYaml(chunk, start);
    const raw = chunk.slice(lead.length).trimEnd();
    // A broken block can hide a hook or a tool, where a broken line of prose cannot.
    if (parsed.fault && /^\r?\n/.test(raw) && /^(hooks|mcpServers|.*[tT]ools)$/.test(name)) {
      fault ??= parsed.fault;
    }
    const asText = new Node(
      'scalar',
      { start: start + lead.length, end: start + lead.length + raw.length },
      raw,
    );
    root.set(name, { start, end: start + name.length }, parsed.root?.get(name) ?? asText);
  });
  return { root, fault };
}

function build(document: Document, offset: number): Node {
  let [nodes, aliases] = [0, 0];
  const spanOf = (value: unknown): Span => {
    const [start = 0, end = 0] = (isNode(value) && value.range) || [];
    return { start: offset + start, end: offset + end };
  };
  const convert = (written: unknown, depth: number): Node => {
    if (depth > MAX_DEPTH) throw new RangeError(TOO_DEEP);
    // Aliases can multiply a small file without end, and each is a search of the whole document.
    if (++nodes > MAX_NODES || (isAlias(written) && ++aliases > MAX_ALIASES)) throw new TooMany();
    const value = isAlias(written) ? written.resolve(document) : written;
    const scalar =
      isScalar(value) && typeof value.value !== 'object' ? (value.value as Scalar) : null;
    const node = new Node(
      isMap(value) ? 'object' : isSeq(value) ? 'array' : 'scalar',
      spanOf(written),
      scalar,
    );
    if (isSeq(value)) for (const item of value.items) node.push(convert(item, depth + 1));
    if (isMap(value)) {
      for (const pair of value.items) {
        node.set(
          String(isScalar(pair.key) ? pair.key.value : ''),
          spanOf(pair.key),
          convert(pair.value ?? undefined, depth + 1),
        );
      }
    }
    return node;
  };
  return convert(document.contents, 0);
}
