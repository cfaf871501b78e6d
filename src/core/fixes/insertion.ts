// Adds a value to the text of a source, in the layout that the file already has.
import type { Addition, Node, Plain } from '../formats/tree.ts';
import type { Source } from '../model/source.ts';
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
} from './splice.ts';

const isTable = (value: Plain): value is Record<string, Plain> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const tomlKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));

/** A value on one line, in the syntax of the source. */
export function literal(value: Plain, { kind: { format } }: Source): string {
  const spell = (each: Plain): string => {
    if (Array.isArray(each)) return `[${each.map(spell).join(', ')}]`;
    if (!isTable(each)) {
      return format.id === 'rules' && typeof each === 'boolean'
        ? each
          ? 'True'
          : 'False'
        : JSON.stringify(each);
    }
    const { function: called, ...rest } = each;
    if (format.id === 'rules') {
      return `${called as string}(${Object.entries(rest)
        .map(([key, member]) => `${key} = ${spell(member)}`)
        .join(', ')})`;
    }
    return `{ ${Object.entries(each)
      .map(
        ([key, member]) =>
          (format.id === 'toml' ? `${tomlKey(key)} = ` : `${JSON.stringify(key)}: `) +
          spell(member),
      )
      .join(', ')} }`;
  };
  return spell(value);
}

export function withAddition(source: Source, { keys, value, appends }: Addition): string {
  const {
    text,
    root,
    kind: { format },
  } = source;
  const eol = lineEndOf(text);
  const atEnd = (lines: string[]): string =>
    `${text}${text === '' || text.endsWith('\n') ? '' : eol}${lines.map((line) => line + eol).join('')}`;
  if (format.id === 'rules') return atEnd([literal(value, source)]);

  let node = root;
  let depth = 0;
  for (; depth < keys.length && node?.get(keys[depth] ?? ''); depth++) {
    node = node.get(keys[depth] ?? '');
  }
  const [key, ...deeper] = keys.slice(depth);
  const missing = deeper.reduceRight<Plain>(
    (inner, name) => ({ [name]: inner }),
    appends && key !== undefined ? [value] : value,
  );

  if (
    format.id === 'toml' &&
    appends &&
    isTable(value) &&
    keys.length === 1 &&
    !(node && key === undefined && isBracketed(node, source))
  ) {
    return atEnd([
      ...(text.trim() === '' ? [] : ['']),
      `[[${tomlKey(keys[0] ?? '')}]]`,
      ...Object.entries(value).map(
        ([name, member]) => `${tomlKey(name)} = ${literal(member, source)}`,
      ),
    ]);
  }
  if (!node) {
    if (format.id !== 'json' || text.trim() !== '') {
      throw new Refusal('The file has to be repaired first.');
    }
    return `${JSON.stringify({ [key ?? '']: missing }, null, 2)}\n`;
  }
  if (key === undefined && !appends) {
    return applySplices(text, [{ ...node.span, text: literal(value, source) }]);
  }
  if (node.kind !== (key === undefined ? 'array' : 'object')) {
    throw new Refusal(`${node.path.join('.')} is not a ${key === undefined ? 'list' : 'table'}.`);
  }
  if (isBracketed(node, source)) {
    return applySplices(text, intoBrackets(source, node, key, missing));
  }
  if (format.id === 'toml') {
    return applySplices(text, [
      intoTable(source, node, [key ?? '', ...deeper], appends ? [value] : value),
    ]);
  }
  const last = node.children.at(-1)?.extent ?? node.span;
  const entry = `${indentAt(text, last.start)}${key === undefined ? '- ' : `${key}: `}${literal(missing, source)}`;
  const end = lineEnd(text, last.start + text.slice(last.start, last.end).trimEnd().length);
  return applySplices(text, [{ start: end, end, text: eol + entry }]);
}

function intoBrackets(source: Source, node: Node, key: string | undefined, value: Plain): Splice[] {
  const {
    text,
    kind: { format },
    root,
  } = source;
  const last = node.children
    .map(({ extent }) => extent)
    .sort((a, b) => a.start - b.start)
    .at(-1);
  const name =
    key === undefined
      ? ''
      : format.id === 'toml'
        ? `${tomlKey(key)} = `
        : `${JSON.stringify(key)}: `;
  const comma = last && commaAfter(text, last.end);
  const insert = (at: number, added: string): Splice => ({ start: at, end: at, text: added });
  const closer = node.span.end - 1;
  if (lineStart(text, closer) <= (last?.end ?? node.span.start)) {
    return [
      insert(
        comma?.end ?? last?.end ?? node.span.start + 1,
        `${last && !comma ? ',' : ''}${last ? ' ' : ''}${name}${literal(value, source)}`,
      ),
    ];
  }
  const step = indentAt(text, root?.children[0]?.extent.start ?? 0) || '  ';
  const indent = last ? indentAt(text, last.start) : indentAt(text, closer) + step;
  const eol = lineEndOf(text);
  const body =
    format.id === 'json'
      ? JSON.stringify(value, null, step).replaceAll('\n', eol + indent)
      : literal(value, source);
  return [
    ...(last && !comma ? [insert(last.end, ',')] : []),
    insert(lineStart(text, closer), `${indent}${name}${body}${comma ? ',' : ''}${eol}`),
  ];
}

/** Under the table's own header if it has one. Else as a dotted key in the nearest table above that has. */
function intoTable(source: Source, table: Node, keys: readonly string[], value: Plain): Splice {
  const { text } = source;
  const header = table.stretches?.find(
    ({ start }) =>
      text.slice(start, lineEnd(text, start)).replace(/[\s"']|#.*/g, '') ===
      `[${table.path.join('.').replace(/\s/g, '')}]`,
  );
  if (table.parent && !header) {
    return intoTable(source, table.parent, [table.key ?? '', ...keys], value);
  }
  const line = `${keys.map(tomlKey).join('.')} = ${literal(value, source)}`;
  const at = header ? lineEnd(text, header.start) : 0;
  return { start: at, end: at, text: header ? lineEndOf(text) + line : line + lineEndOf(text) };
}
