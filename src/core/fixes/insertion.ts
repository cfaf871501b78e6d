// Adds a value to the text of a source, in the layout that the file already has.
import type { Addition, Node, Plain, Span } from '../formats/tree.ts';
import type { Source } from '../model/source.ts';
import { isTable, keyPrefix, literal, tomlKey } from './literal.ts';
import { followerIn } from './old-place.ts';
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

/** With `old`, its node in an older version, the value goes back where it was. */
export function withAddition(source: Source, addition: Addition, old?: Node): string {
  const { text, root } = source;
  const syntax = source.kind.format.id;
  if (syntax === 'dotenv') throw new Refusal('Put the variable back by hand.');
  if (syntax === 'rules') {
    const follower = followerIn(root?.get('calls'), old);
    return withLines(text, [literal(addition.value, source)], follower);
  }

  if (syntax === 'patterns') {
    return withLines(text, [addition.value as string], followerIn(root?.get('patterns'), old));
  }

  const tableLines = syntax === 'toml' ? asListedTable(source, addition) : undefined;
  if (tableLines) {
    const follower = followerIn(root?.get(...addition.keys), old);
    if (follower) return withLines(text, [...tableLines, ''], follower);
    return withLines(text, text.trim() === '' ? tableLines : ['', ...tableLines]);
  }

  if (root) return applySplices(text, intoTree(source, root, addition, old));
  if (syntax !== 'json' || text.trim() !== '') {
    throw new Refusal('The file has to be repaired first.');
  }
  const { key = '', value } = childFor(addition.keys, addition);
  return `${JSON.stringify({ [key]: value }, null, 2)}\n`;
}

/** Puts an item of an older version back into a list between brackets. */
export function withItem(source: Source, list: Node, old: Node): string {
  const child = { value: old.plain() };
  return applySplices(source.text, intoBrackets(source, list, child, followerIn(list, old)));
}

/** Above the `follower`, or else at the end. */
function withLines(text: string, lines: readonly string[], follower?: Node): string {
  const eol = lineEndOf(text);
  const block = lines.map((line) => line + eol).join('');
  if (follower) {
    const { start } = follower.stretches?.[0] ?? follower.span;
    return applySplices(text, [insert(lineStart(text, start), block)]);
  }

  const ended = text === '' || text.endsWith('\n') ? text : text + eol;
  return ended + block;
}

/** The lines of a `[[name]]` table, if that is how the value joins its list. */
function asListedTable(source: Source, { keys, value, appends }: Addition): string[] | undefined {
  if (!appends || !isTable(value)) return undefined;
  const list = source.root?.get(...keys);
  const isListOfTables = list ? !isBracketed(list, source) : keys.length === 1;
  if (!isListOfTables) return undefined;

  const members = Object.entries(value).map(
    ([key, member]) => keyPrefix(key, 'toml') + literal(member, source),
  );
  return [`[[${keys.map(tomlKey).join('.')}]]`, ...members];
}

function intoTree(source: Source, root: Node, addition: Addition, old?: Node): Splice[] {
  const { value, appends } = addition;
  const { node, missing } = follow(root, addition.keys);
  const isThere = missing.length === 0;
  if (isThere && !appends) return [{ ...node.span, text: literal(value, source) }];

  const path = node.path.join('.');
  if (isThere && node.kind !== 'array') throw new Refusal(`${path} is not a list.`);

  const child = childFor(missing, addition);
  if (!isThere && node.kind !== 'object') {
    if (addition.loneKey === undefined) throw new Refusal(`${path} is not a table.`);
    const table = { [addition.loneKey]: node.plain(), [child.key ?? '']: child.value };
    const indent = indentAt(source.text, node.extent.start);
    return [{ ...node.span, text: unfolded(source, table, indent) }];
  }

  const { before } = addition;
  const follower = before === undefined ? followerIn(node, old) : node.get(before);
  if (isBracketed(node, source)) return intoBrackets(source, node, child, follower);
  if (source.kind.format.id !== 'toml') return [intoYamlBlock(source, node, child, follower)];

  const [key = '', ...deeper] = missing;
  if (follower && deeper.length === 0 && isPlainTomlKey(source.text, follower)) {
    const line = keyPrefix(key, 'toml') + literal(child.value, source);
    return [lineAbove(source.text, follower, line)];
  }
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

/** Neither a table with a header, nor the last part of a dotted key. */
const isPlainTomlKey = (text: string, node: Node): boolean =>
  !node.stretches && startsLine(text, node) && text.startsWith(node.key ?? '', node.extent.start);

const startsLine = (text: string, { extent: { start } }: Node): boolean =>
  text.slice(lineStart(text, start), start).trim() === '';

function lineAbove(text: string, { extent: { start } }: Node, line: string): Splice {
  return insert(lineStart(text, start), indentAt(text, start) + line + lineEndOf(text));
}

function intoYamlBlock(source: Source, block: Node, child: Child, follower?: Node): Splice {
  const { text } = source;
  const lead = child.key === undefined ? '- ' : `${child.key}: `;
  const entry = lead + literal(child.value, source);
  if (follower) return lineAbove(text, follower, entry);

  const last = block.children.at(-1)?.extent ?? block.span;
  const line = indentAt(text, last.start) + entry;
  return insert(lineEnd(text, trimmedEnd(text, last)), lineEndOf(text) + line);
}

function intoBrackets(source: Source, node: Node, child: Child, follower?: Node): Splice[] {
  const extents = node.children.map(({ extent }) => extent);
  const last = extents.sort((a, b) => a.start - b.start).at(-1);
  const prefix = child.key === undefined ? '' : keyPrefix(child.key, source.kind.format.id);
  if (follower) return [beforeEntry(source, follower, prefix, child.value)];

  const closerLine = lineStart(source.text, node.span.end - 1);
  const closerHasOwnLine = closerLine > (last?.end ?? node.span.start);
  if (closerHasOwnLine) return onOwnLine(source, node, last, prefix, child.value);
  return [onSameLine(source.text, node, last, prefix + literal(child.value, source))];
}

function beforeEntry(source: Source, follower: Node, prefix: string, value: Plain): Splice {
  const { text } = source;
  const { start } = follower.extent;
  if (!startsLine(text, follower)) return insert(start, `${prefix}${literal(value, source)}, `);
  return lineAbove(text, follower, `${prefix}${unfolded(source, value, indentAt(text, start))},`);
}

export const indentStep = ({ text, root }: Source): string =>
  indentAt(text, root?.children[0]?.extent.start ?? 0) || '  ';

/** A value for an entry on a line of its own. In JSON it takes as many lines as it needs. */
export function unfolded(source: Source, value: Plain, indent: string): string {
  if (source.kind.format.id !== 'json') return literal(value, source);
  const lineBreak = lineEndOf(source.text) + indent;
  return JSON.stringify(value, null, indentStep(source)).replaceAll('\n', lineBreak);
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
  const { text } = source;
  const eol = lineEndOf(text);
  const closer = node.span.end - 1;
  const indent = last ? indentAt(text, last.start) : indentAt(text, closer) + indentStep(source);

  const at = lineStart(text, closer);
  const entry = indent + prefix + unfolded(source, value, indent);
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
