// Puts several entries where one grant stood, in the layout that the file already has.
import type { Grant } from '../model/grant.ts';
import type { Source } from '../model/source.ts';
import type { Sibling } from '../model/writer.ts';
import { unfolded } from './insertion.ts';
import { isTable, keyPrefix, literal } from './literal.ts';
import { isBracketed, isWordOfString } from './removal.ts';
import { type Splice, indentAt, lineEndOf, lineStart, trimmedEnd } from './splice.ts';

export function replacing(grant: Grant, siblings: readonly Sibling[]): Splice {
  const { source, node } = grant;
  if (isWordOfString(grant)) {
    return { ...grant.span, text: siblings.map(({ value }) => value as string).join(', ') };
  }

  const { start } = node.extent;
  const spelt = siblings.map((sibling) => spell(sibling, source, indentAt(source.text, start)));
  return { start, end: trimmedEnd(source.text, node.extent), text: spelt.join(separatorAt(grant)) };
}

function spell({ key, value }: Sibling, source: Source, indent: string): string {
  const lead = key === undefined ? '' : keyPrefix(key, source.kind.format.id);
  // A table that takes the place of a lone value is too long for one line.
  const isLong = key !== undefined && isTable(value);
  return lead + (isLong ? unfolded(source, value, indent) : literal(value, source));
}

function separatorAt({ source, node }: Grant): string {
  const { text } = source;
  const { start } = node.extent;
  const before = text.slice(lineStart(text, start), start);
  const eol = lineEndOf(text);

  // A statement keeps its indent, and an item of YAML its dash too.
  if (!node.parent || !isBracketed(node.parent, source)) {
    return eol + (source.kind.format.id === 'yaml' ? before : indentAt(text, start));
  }
  const startsItsLine = before.trim() === '';
  return startsItsLine ? `,${eol}${before}` : ', ';
}
