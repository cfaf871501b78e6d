// Deletes entries from the text of a source. Every other byte stays.
import { groupBy } from '../base/collections.ts';
import type { Node, Span } from '../formats/tree.ts';
import type { Grant } from '../model/grant.ts';
import type { Source } from '../model/source.ts';
import { applySplices, commaAfter, deleting, lineStart, trimmedEnd } from './splice.ts';

/** `[name]` or `[[name]]`, where a quoted part of the name may hold a bracket. */
const TOML_HEADER = /^\[\[?(?:"[^"]*"|'[^']*'|[^\]])*\]\]?/;
const SEMICOLON = /^[ \t]*;[ \t]*/;

/** An entry of a list with commas. */
interface Entry {
  span: Span;
  goes: boolean;
}

/** Whether the children of a node stand between brackets, with commas between them. */
export function isBracketed(node: Node, { text, kind }: Source): boolean {
  if (kind.format.id === 'rules') return node.key !== 'calls';
  if (node.stretches || ['dotenv', 'patterns'].includes(kind.format.id)) return false;
  // A TOML file may start with the bracket of a header.
  if (kind.format.id === 'toml' && !node.parent) return false;
  return /[[{]/.test(text.charAt(node.span.start));
}

/** A tool in `allowed-tools: Read, Bash(git *)` is only a part of its node. */
export const isWordOfString = ({ node, source }: Grant): boolean =>
  source.kind.format.id === 'yaml' &&
  node.parent?.kind === 'object' &&
  node.kind === 'scalar' &&
  /[tT]ools$/.test(node.key ?? '');

/** The nodes that go with these grants. */
export function unitsOf(grants: readonly Grant[]): Set<Node> {
  const units = new Set(
    grants.filter((grant) => !isWordOfString(grant)).map(({ unit, node }) => unit ?? node),
  );
  for (const { node, holder } of grants) {
    if (holder && node.parent?.children.every((sibling) => units.has(sibling))) units.add(holder);
  }
  return units;
}

export const isWithin = (node: Node | undefined, units: ReadonlySet<Node>): boolean =>
  node !== undefined && (units.has(node) || isWithin(node.parent, units));

export const withoutGrants = (source: Source, grants: readonly Grant[]): string =>
  withoutNodes(source, unitsOf(grants), grants.filter(isWordOfString));

export function withoutNodes(
  source: Source,
  units: ReadonlySet<Node>,
  words: readonly Grant[] = [],
): string {
  const outermost = [...units].filter((node) => !isWithin(node.parent, units));
  const ofNodes = [...groupBy(outermost, (node) => node.parent)].flatMap(([parent, gone]) =>
    spansOfChildren(source, parent, gone),
  );
  const ofWords = [...groupBy(words, (grant) => grant.node)].flatMap(([node, gone]) =>
    spansOfWords(source, node, gone),
  );
  return applySplices(source.text, deleting(source.text, [...ofNodes, ...ofWords]));
}

function spansOfChildren(source: Source, parent: Node | undefined, gone: readonly Node[]): Span[] {
  const { text } = source;
  if (parent && isBracketed(parent, source)) {
    const going = new Set(gone);
    const entries = parent.children.map((node) => ({ span: node.extent, goes: going.has(node) }));
    return fromList(text, entries);
  }
  return gone.flatMap((node) =>
    node.stretches ? withoutComments(text, node) : blockEntry(node, source),
  );
}

function spansOfWords(source: Source, string: Node, gone: readonly Grant[]): Span[] {
  const entries = source.grants
    .filter(({ node }) => node === string)
    .map((grant) => ({ span: grant.span, goes: gone.includes(grant) }));
  return fromList(source.text, entries);
}

/** A TOML table's headers and entries, and not the comments between them. */
function withoutComments(text: string, table: Node): Span[] {
  const headers = (table.stretches ?? []).map((stretch) => headerOf(text, stretch));
  const entries = table.children.flatMap((child) =>
    child.stretches ? withoutComments(text, child) : child.extent,
  );
  return [...headers, ...entries];
}

/** A stretch with no header is a line with a dotted key, and counts whole. */
function headerOf(text: string, { start, end }: Span): Span {
  const header = TOML_HEADER.exec(text.slice(start, end))?.[0];
  return { start, end: header ? start + header.length : end };
}

/** Each entry goes with the comma after it. */
function fromList(text: string, entries: readonly Entry[]): Span[] {
  const ordered = [...entries].sort((a, b) => a.span.start - b.span.start);
  const spans = ordered
    .filter(({ goes }) => goes)
    .flatMap(({ span }) => [span, commaAfter(text, span.end)]);
  return [...spans, danglingComma(text, ordered)].filter((span) => span !== undefined);
}

/** The comma that would be left trailing, in a list that had no trailing comma. */
function danglingComma(text: string, ordered: readonly Entry[]): Span | undefined {
  const last = ordered.at(-1);
  if (!last?.goes || commaAfter(text, last.span.end)) return undefined;

  const lastKept = ordered.findLast(({ goes }) => !goes);
  return lastKept && commaAfter(text, lastKept.span.end);
}

/** A `key = value` line, a statement with its semicolon, or an entry of YAML with its dash. */
function blockEntry({ extent, parent }: Node, { text, kind }: Source): Span {
  const { start } = extent;
  const end = trimmedEnd(text, extent);

  if (kind.format.id === 'rules') {
    const semicolon = SEMICOLON.exec(text.slice(end))?.[0] ?? '';
    return { start, end: end + semicolon.length };
  }
  if (kind.format.id === 'yaml' && parent?.kind === 'array') {
    const dash = text.lastIndexOf('-', start - 1);
    if (dash >= lineStart(text, start)) return { start: dash, end };
  }
  return { start, end };
}
