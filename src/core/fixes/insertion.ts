// Adds a value to the text of a source, in the layout that the file already has.
import type { Addition, Node, Plain, Span } from '../formats/tree.ts';
import type { Source } from '../model/source.ts';
import { isTable, keyPrefix, literal, tomlKey } from './literal.ts';
import { isBracketed } from './removal.ts';
import {
  Refusal,
  type Splice,
  applySplices,
  commaAfter,
  indentAt,
  lineEnd,
  lineEndOf,
  lineStart,
  trimmedEnd,
} from './splice.ts';

/** A new member of a table, or with no key a new item of a list. */
interface Child {
  key?: string;
  value: Plain;
}

/** What does not count in a TOML header: spaces, quotes and a comment. */
const HEADER_NOISE = /[\s"']|#.*/g;

const insert = (at: number, text: string): Splice => ({ start: at, end: at, text });

export function withAddition(source: Source, addition: Addition): string {
  const { text, root } = source;
  const syntax = source.kind.format.id;
  if (syntax === 'rules') return withLines(text, [literal(addition.value, source)]);

  const tableLines = syntax === 'toml' ? asListedTable(source, addition) : undefined;
  if (tableLines) return withLines(text, tableLines);

  if (root) return applySplices(text, intoTree(source, root, addition));
  if (syntax !== 'json' || text.trim() !== '') {
    throw new Refusal('The file has to be repaired first.');
  }
  const { key = '', value } = childFor(addition.keys, addition);
  return `${JSON.stringify({ [key]: value }, null, 2)}\n`;
}

function withLines(text: string, lines: readonly string[]): string {
  const eol = lineEndOf(text);
  const ended = text === '' || text.endsWith('\n') ? text : text + eol;
  return ended + lines.map((line) => line + eol).join('');
}

/** The lines of a `[[name]]` table, if that is how the value joins its list. */
function asListedTable(source: Source, { keys, value, appends }: Addition): string[] | undefined {
  const [name = ''] = keys;
  if (!appends || !isTable(value) || keys.length !== 1) return undefined;
  const list = source.root?.get(name);
  if (list && isBracketed(list, source)) return undefined;

  const gap = source.text.trim() === '' ? [] : [''];
  const members = Object.entries(value).map(
    ([key, member]) => keyPrefix(key, 'toml') + literal(member, source),
  );
  return [...gap, `[[${tomlKey(name)}]]`, ...members];
}

function intoTree(source: Source, root: Node, addition: Addition): Splice[] {
  const { value, appends } = addition;
  const { node, missing } = follow(root, addition.keys);
  const isThere = missing.length === 0;
  if (isThere && !appends) return [{ ...node.span, text: literal(value, source) }];

  const path = node.path.join('.');
  if (isThere && node.kind !== 'array') throw new Refusal(`${path} is not a list.`);
  if (!isThere && node.kind !== 'object') throw new Refusal(`${path} is not a table.`);

  const child = childFor(missing, addition);
  if (isBracketed(node, source)) return intoBrackets(source, node, child);
  if (source.kind.format.id !== 'toml') return [intoYamlBlock(source, node, child)];

  const [key = '', ...deeper] = missing;
  return [intoTomlTable(source, node, [key, ...deeper], appends ? [value] : value)];
}

/** The deepest node that the keys lead to, and the keys that are left. */
function follow(node: Node, keys: readonly string[]): { node: Node; missing: readonly string[] } {
  const [key, ...deeper] = keys;
  const next = key === undefined ? undefined : node.get(key);
  return next ? follow(next, deeper) : { node, missing: keys };
}

/** The value, within the tables and the list that are missing around it. */
function childFor(missing: readonly string[], { value, appends }: Addition): Child {
  const [key, ...deeper] = missing;
  if (key === undefined) return { value };

  const innermost = appends ? [value] : value;
  return { key, value: deeper.reduceRight<Plain>((inner, name) => ({ [name]: inner }), innermost) };
}

function intoYamlBlock(source: Source, block: Node, { key, value }: Child): Splice {
  const { text } = source;
  const last = block.children.at(-1)?.extent ?? block.span;
  const lead = key === undefined ? '- ' : `${key}: `;
  const line = indentAt(text, last.start) + lead + literal(value, source);
  return insert(lineEnd(text, trimmedEnd(text, last)), lineEndOf(text) + line);
}

function intoBrackets(source: Source, node: Node, child: Child): Splice[] {
  const extents = node.children.map(({ extent }) => extent);
  const last = extents.sort((a, b) => a.start - b.start).at(-1);
  const prefix = child.key === undefined ? '' : keyPrefix(child.key, source.kind.format.id);

  const closerLine = lineStart(source.text, node.span.end - 1);
  const closerHasOwnLine = closerLine > (last?.end ?? node.span.start);
  if (closerHasOwnLine) return onOwnLine(source, node, last, prefix, child.value);
  return [onSameLine(source.text, node, last, prefix + literal(child.value, source))];
}

function onSameLine(text: string, node: Node, last: Span | undefined, entry: string): Splice {
  if (!last) return insert(node.span.start + 1, entry);
  const comma = commaAfter(text, last.end);
  return comma ? insert(comma.end, ` ${entry}`) : insert(last.end, `, ${entry}`);
}

/** The new entry gets a trailing comma if the `last` one has one. */
function onOwnLine(
  source: Source,
  node: Node,
  last: Span | undefined,
  prefix: string,
  value: Plain,
): Splice[] {
  const { text, root } = source;
  const eol = lineEndOf(text);
  const closer = node.span.end - 1;
  const step = indentAt(text, root?.children[0]?.extent.start ?? 0) || '  ';
  const indent = last ? indentAt(text, last.start) : indentAt(text, closer) + step;
  const body =
    source.kind.format.id === 'json'
      ? JSON.stringify(value, null, step).replaceAll('\n', eol + indent)
      : literal(value, source);

  const at = lineStart(text, closer);
  const entry = indent + prefix + body;
  if (!last) return [insert(at, entry + eol)];
  if (commaAfter(text, last.end)) return [insert(at, `${entry},${eol}`)];
  return [insert(last.end, ','), insert(at, entry + eol)];
}

/** Under the table's own header. Without one, as a dotted key in the nearest table that has one. */
function intoTomlTable(source: Source, table: Node, keys: readonly string[], value: Plain): Splice {
  const { text } = source;
  const header = headerOf(table, text);
  if (table.parent && !header) {
    return intoTomlTable(source, table.parent, [table.key ?? '', ...keys], value);
  }

  const line = `${keys.map(tomlKey).join('.')} = ${literal(value, source)}`;
  const eol = lineEndOf(text);
  return header ? insert(lineEnd(text, header.start), eol + line) : insert(0, line + eol);
}

function headerOf(table: Node, text: string): Span | undefined {
  const name = table.path.join('.').replace(/\s/g, '');
  return table.stretches?.find(({ start }) => {
    const line = text.slice(start, lineEnd(text, start));
    return line.replace(HEADER_NOISE, '') === `[${name}]`;
  });
}
