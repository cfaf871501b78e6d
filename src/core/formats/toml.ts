import { TomlError, parse } from 'smol-toml';
import { type AST, parseTOML } from 'toml-eslint-parser';
import { type Attempt, pastLimit } from './limits.ts';
import { Lines } from './lines.ts';
import { MAX_DEPTH, Node, type Scalar, type Span, TOO_DEEP, faultAt } from './tree.ts';

const MAX_LENGTH = 500_000;

const spanOf = ({ range: [start, end] }: { range: readonly [number, number] }): Span => ({ start, end });
const nameOf = (key: AST.TOMLBare | AST.TOMLQuoted): string => (key.type === 'TOMLBare' ? key.name : key.value);

/** smol-toml judges the syntax, since it refuses deep nesting cleanly. The other parser knows the spans. */
export function parseToml(text: string): Attempt {
  if (text.length > MAX_LENGTH) return pastLimit('the file', MAX_LENGTH, 'characters');
  try {
    parse(text, { integersAsBigInt: 'asNeeded', maxDepth: MAX_DEPTH });
    const root = new Node('object', { start: 0, end: text.length });
    for (const entry of parseTOML(text, { tomlVersion: '1.1' }).body[0].body) {
      if (entry.type === 'TOMLKeyValue') assign(root, entry);
      else fill(openTable(root, entry), entry.body);
    }
    return { root };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    // toml-eslint-parser passes each character of a string as an argument.
    if (error instanceof RangeError) return pastLimit('a string or key', 100_000, 'characters');
    const offset = error instanceof TomlError ? new Lines(text).offsetOf(error) : 0;
    // The lines after the first quote the file, which may hold a secret.
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '') ?? '';
    return { fault: faultAt(offset, /nested/.test(cause) ? TOO_DEEP : `this is not valid TOML (${cause})`) };
  }
}

function openTable(root: Node, table: AST.TOMLTable): Node {
  if (table.resolvedKey.length > MAX_DEPTH) throw new Error(TOO_DEEP);
  const header = spanOf(table.key);
  let node = root;
  table.resolvedKey.forEach((step, index) => {
    const fresh = new Node(typeof table.resolvedKey[index + 1] === 'number' ? 'array' : 'object', header);
    node = typeof step === 'number' ? (node.items[step] ?? node.push(fresh)) : (node.get(step) ?? node.set(step, header, fresh));
    (node.stretches ??= []).push(spanOf(table));
  });
  return node;
}

function fill(table: Node, body: readonly AST.TOMLKeyValue[]): Node {
  for (const entry of body) assign(table, entry);
  return table;
}

function assign(table: Node, entry: AST.TOMLKeyValue): void {
  const names = entry.key.keys.map(nameOf);
  if (names.length > MAX_DEPTH) throw new Error(TOO_DEEP);
  const key = spanOf(entry.key);
  let node = table;
  for (const name of names.slice(0, -1)) {
    node = node.get(name) ?? node.set(name, key, new Node('object', key));
    (node.stretches ??= []).push(spanOf(entry));
  }
  node.set(names.at(-1) ?? '', key, build(entry.value));
}

function build(value: AST.TOMLContentNode): Node {
  if (value.type === 'TOMLInlineTable') return fill(new Node('object', spanOf(value)), value.body);
  if (value.type === 'TOMLValue') {
    const scalar: Scalar = value.value instanceof Date ? value.value.toJSON() : value.value;
    return new Node('scalar', spanOf(value), scalar);
  }
  const list = new Node('array', spanOf(value));
  for (const element of value.elements) list.push(build(element));
  return list;
}
