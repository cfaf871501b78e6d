import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { MAX_DEPTH, Node, type Parsed, type Scalar, type Span, TOO_DEEP, faultAt } from './tree.ts';

const MAX_NODES = 50_000;

export function parseYaml(text: string, offset = 0): Parsed {
  try {
    const document = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
    const [error] = document.errors;
    if (error) return { fault: faultAt(offset + error.pos[0], `this is not valid YAML (${error.code.toLowerCase().replaceAll('_', ' ')})`) };
    if (!document.contents) return {};
    if (!isMap(document.contents)) return { fault: faultAt(offset, 'the YAML must be a list of keys and values') };
    return { root: build(document, offset) };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { fault: faultAt(offset, TOO_DEEP) };
  }
}

/** The YAML between the `---` lines at the top of a Markdown file. */
export function parseFrontMatter(text: string): Parsed {
  const opening = /^\s*---[ \t]*\r?\n/.exec(text)?.[0];
  if (opening === undefined) return {};
  const length = text.slice(opening.length).search(/^---[ \t]*\r?$/m);
  if (length < 0) return { fault: faultAt(opening.indexOf('-'), 'the front matter has no closing ---') };
  const body = text.slice(opening.length, opening.length + length);
  const whole = parseYaml(body, opening.length);
  return whole.fault && whole.fault.message !== TOO_DEEP ? keyByKey(body, opening.length) : whole;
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
    if (parsed.fault && /^\r?\n/.test(raw) && /^(hooks|mcpServers|.*[tT]ools)$/.test(name)) fault ??= parsed.fault;
    const asText = new Node('scalar', { start: start + lead.length, end: start + lead.length + raw.length }, raw);
    root.set(name, { start, end: start + name.length }, parsed.root?.get(name) ?? asText);
  });
  return { root, fault };
}

function build(document: Document, offset: number): Node {
  let budget = MAX_NODES;
  const spanOf = (value: unknown): Span => {
    const [start = 0, end = 0] = (isNode(value) && value.range) || [];
    return { start: offset + start, end: offset + end };
  };
  const convert = (written: unknown, depth: number): Node => {
    // Aliases can multiply a small file without end.
    if (depth > MAX_DEPTH || budget-- < 0) throw new RangeError(TOO_DEEP);
    const value = isAlias(written) ? written.resolve(document) : written;
    const scalar = isScalar(value) && typeof value.value !== 'object' ? (value.value as Scalar) : null;
    const node = new Node(isMap(value) ? 'object' : isSeq(value) ? 'array' : 'scalar', spanOf(written), scalar);
    if (isSeq(value)) for (const item of value.items) node.push(convert(item, depth + 1));
    if (isMap(value)) for (const pair of value.items) node.set(String(isScalar(pair.key) ? pair.key.value : ''), spanOf(pair.key), convert(pair.value ?? undefined, depth + 1));
    return node;
  };
  return convert(document.contents, 0);
}
