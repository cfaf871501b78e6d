import { TomlError, parse } from 'smol-toml';
import { type AST, parseTOML } from 'toml-eslint-parser';
import { type Steps, oneByOne } from '../base/steps.ts';
import { type Attempt, pastLimit } from './limits.ts';
import { Lines } from './lines.ts';
import { type Fault, MAX_DEPTH, Node, type Scalar, type Span, faultAt, tooDeepAt } from './tree.ts';

const MAX_LENGTH = 500_000;
/** About 2,000 characters, up to a line that looks like a header. */
const PIECE = /[^]{2000}[^]*?\n(?=\[)|[^]+/g;

/** `offset` is where the piece starts that a node of the parser's is from. */
const spanOf = ({ range }: { range: readonly [number, number] }, offset: number): Span => ({
  start: offset + range[0],
  end: offset + range[1],
});

class TooDeep extends Error {}

type Entries = AST.TOMLTopLevelTable['body'];

function namesIn({ keys }: AST.TOMLKey): string[] {
  if (keys.length > MAX_DEPTH) throw new TooDeep();
  return keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
}

/** smol-toml judges the syntax, since it refuses deep nesting cleanly. The other knows spans. */
export function* parseToml(text: string): Steps<Attempt> {
  if (text.length > MAX_LENGTH) return pastLimit('the file', MAX_LENGTH, 'characters');
  try {
    parse(text, { integersAsBigInt: 'asNeeded', maxDepth: MAX_DEPTH });
    return { root: yield* treeOf(text) };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    // toml-eslint-parser passes each character of a string as an argument.
    if (error instanceof RangeError) return pastLimit('a string or key', 100_000, 'characters');
    return { fault: faultOf(error, text) };
  }
}

function faultOf(error: Error, text: string): Fault {
  const offset = error instanceof TomlError ? new Lines(text).offsetOf(error) : 0;
  // The lines after the first quote the file, which may hold a secret.
  const [firstLine = ''] = error.message.split('\n');
  const cause = firstLine.replace('Invalid TOML document: ', '');

  // smol-toml's errors have no code.
  if (error instanceof TooDeep || cause.includes('nested')) return tooDeepAt(offset);
  return faultAt(offset, `this is not valid TOML (${cause})`);
}

function* treeOf(text: string): Steps<Node> {
  const root = new Node('object', { start: 0, end: text.length });
  for (const { entries, offset } of yield* piecesOf(text)) {
    for (const entry of entries) {
      if (entry.type === 'TOMLKeyValue') assign(root, entry, offset);
      else fill(openTable(root, entry, offset), entry.body, offset);
    }
    yield;
  }
  return root;
}

/**
 * The parser of spans is slow, so it gets a few tables at a time. A piece that was cut within a
 * value, or means something else alone, fails.
 */
function* piecesOf(text: string): Steps<{ entries: Entries; offset: number }[]> {
  const entriesIn = (piece: string): Entries =>
    parseTOML(piece, { tomlVersion: '1.1' }).body[0].body;
  try {
    return yield* oneByOne(text.matchAll(PIECE), (piece) => ({
      entries: entriesIn(piece[0]),
      offset: piece.index,
    }));
  } catch {
    return [{ entries: entriesIn(text), offset: 0 }];
  }
}

function addStretch(node: Node, stretch: Span): void {
  node.stretches ??= [];
  node.stretches.push(stretch);
}

/** A header's path leads through the last table of each list. */
function openTable(root: Node, table: AST.TOMLTable, offset: number): Node {
  const names = namesIn(table.key);
  const header = spanOf(table.key, offset);
  let node = root;
  for (const [index, name] of names.entries()) {
    const addsItem = table.kind === 'array' && index === names.length - 1;
    const kind = addsItem ? 'array' : 'object';
    node = node.get(name) ?? node.set(name, header, new Node(kind, header));
    addStretch(node, spanOf(table, offset));
    if (node.kind !== 'array') continue;

    const last = node.items.at(-1);
    node = last && !addsItem ? last : node.push(new Node('object', header));
    addStretch(node, spanOf(table, offset));
  }
  return node;
}

function fill(table: Node, body: readonly AST.TOMLKeyValue[], offset: number): Node {
  for (const entry of body) assign(table, entry, offset);
  return table;
}

function assign(table: Node, entry: AST.TOMLKeyValue, offset: number): void {
  const names = namesIn(entry.key);
  const key = spanOf(entry.key, offset);
  let node = table;
  for (const name of names.slice(0, -1)) {
    node = node.get(name) ?? node.set(name, key, new Node('object', key));
    addStretch(node, spanOf(entry, offset));
  }
  node.set(names.at(-1) ?? '', key, build(entry.value, offset));
}

function build(value: AST.TOMLContentNode, offset: number): Node {
  if (value.type === 'TOMLInlineTable') {
    return fill(new Node('object', spanOf(value, offset)), value.body, offset);
  }
  if (value.type === 'TOMLValue') {
    const scalar: Scalar = value.value instanceof Date ? value.value.toJSON() : value.value;
    return new Node('scalar', spanOf(value, offset), scalar);
  }
  const list = new Node('array', spanOf(value, offset));
  for (const element of value.elements) list.push(build(element, offset));
  return list;
}
