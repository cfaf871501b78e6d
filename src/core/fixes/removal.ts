// Deletes entries from the text of a source. Every other byte stays.
import { groupBy } from '../base/collections.ts';
import type { Node, Span } from '../formats/tree.ts';
import type { Grant } from '../model/grant.ts';
import type { Source } from '../model/source.ts';
import { applySplices, commaAfter, deleting, lineStart } from './splice.ts';

/** Whether the children of a node stand between brackets, with commas between them. */
export function isBracketed(node: Node, { text, kind }: Source): boolean {
  if (kind.format.id === 'rules') return node.key !== 'calls';
  return (
    !node.stretches &&
    (kind.format.id !== 'toml' || node.parent !== undefined) &&
    /[[{]/.test(text.charAt(node.span.start))
  );
}

/** A tool in `allowed-tools: Read, Bash(git *)` is only a part of its node. */
const isWordOfString = ({ node, source }: Grant): boolean =>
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
  const { text } = source;
  const spans: Span[] = [];
  for (const [parent, gone] of groupBy(
    [...units].filter((node) => !isWithin(node.parent, units)),
    (node) => node.parent,
  )) {
    const siblings = parent && isBracketed(parent, source) ? parent.children : undefined;
    if (siblings) {
      spans.push(
        ...fromList(
          text,
          siblings.map((child) => child.extent),
          (index) => units.has(siblings[index] as Node),
        ),
      );
    } else {
      spans.push(
        ...gone.flatMap((node) =>
          node.stretches ? withoutComments(text, node) : blockEntry(text, node, source),
        ),
      );
    }
  }
  for (const [node, gone] of groupBy(words, (grant) => grant.node)) {
    const all = source.grants.filter((grant) => grant.node === node);
    spans.push(
      ...fromList(
        text,
        all.map(({ span }) => span),
        (index) => gone.includes(all[index] as Grant),
      ),
    );
  }
  return applySplices(text, deleting(text, spans));
}

/** A TOML table's headers and entries, and not the comments between them. */
function withoutComments(text: string, table: Node): Span[] {
  const headers = (table.stretches ?? []).map(({ start, end }) => ({
    start,
    end:
      text[start] === '['
        ? start +
          (/^\[\[?(?:"[^"]*"|'[^']*'|[^\]])*\]\]?/.exec(text.slice(start, end))?.[0].length ?? 0)
        : end,
  }));
  return [
    ...headers,
    ...table.children.flatMap((child) =>
      child.stretches ? withoutComments(text, child) : child.extent,
    ),
  ];
}

/** Each entry goes with the comma after it. If the last one goes and had none, the comma of the last that stays goes too. */
function fromList(
  text: string,
  entries: readonly Span[],
  goes: (index: number) => boolean,
): Span[] {
  const ordered = entries
    .map((span, index) => ({ span, goes: goes(index) }))
    .sort((a, b) => a.span.start - b.span.start);
  const spans = ordered
    .filter((entry) => entry.goes)
    .flatMap(({ span }) => [span, commaAfter(text, span.end) ?? []].flat());
  const [last, lastKept] = [ordered.at(-1), ordered.findLast((entry) => !entry.goes)];
  const dangling =
    last?.goes && lastKept && !commaAfter(text, last.span.end)
      ? commaAfter(text, lastKept.span.end)
      : undefined;
  return dangling ? [...spans, dangling] : spans;
}

/** A `key = value` line, a statement, or an entry of a YAML block with its dash. */
function blockEntry(text: string, { extent, parent }: Node, { kind }: Source): Span {
  const end = extent.start + text.slice(extent.start, extent.end).trimEnd().length;
  const semicolon =
    kind.format.id === 'rules' ? (/^[ \t]*;[ \t]*/.exec(text.slice(end))?.[0].length ?? 0) : 0;
  const dash =
    kind.format.id === 'yaml' && parent?.kind === 'array'
      ? text.lastIndexOf('-', extent.start - 1)
      : -1;
  return {
    start: dash >= lineStart(text, extent.start) ? dash : extent.start,
    end: end + semicolon,
  };
}
