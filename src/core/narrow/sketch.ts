// A source that holds only some new rules, so that they can be read and judged by themselves.
import type { Addition, Node, Plain } from '../formats/tree.ts';
import type { RuleGrant } from '../model/grant.ts';
import { type Source, readSource } from '../model/source.ts';
import { type Entry, type Sibling, isAddition } from '../model/writer.ts';

type Table = Record<string, Plain>;

/** It is read like a stored baseline, which is JSON whatever the format. */
export function sketchOf(entries: readonly Entry[], replaced: RuleGrant): Source {
  const siblings = entries.filter((entry) => !isAddition(entry));
  const root = (siblings.length > 0 ? inPlaceOf(replaced.node, siblings) : {}) as Table;
  for (const addition of entries.filter(isAddition)) add(root, addition);
  return readSource({
    ...replaced.source,
    snapshot: true,
    trouble: undefined,
    text: JSON.stringify(root),
  });
}

function inPlaceOf(node: Node, siblings: readonly Sibling[]): Plain {
  const values = siblings.map(({ value }) => value);
  const { parent } = node;
  if (!parent) return {};
  if (parent.kind === 'array') return around(parent, values);

  // One string can hold a list of rules, as in `allowed-tools: Read, Bash(git *)`.
  if (siblings.every(({ key }) => key === undefined)) return around(node, values);
  return around(parent, Object.fromEntries(siblings.map(({ key = '', value }) => [key, value])));
}

/** The value in the place of the node, within the tables and lists that lead to it. */
function around({ parent, key = '' }: Node, value: Plain): Plain {
  if (!parent) return value;
  if (parent.kind === 'array') return around(parent, [value]);
  // An item of a list makes sense only with its other keys.
  const others = parent.parent?.kind === 'array' ? (parent.plain() as Table) : {};
  return around(parent, { ...others, [key]: value });
}

function add(table: Table, { keys: [key = '', ...deeper], value, appends }: Addition): void {
  if (deeper.length > 0) {
    table[key] ??= {};
    add(table[key] as Table, { keys: deeper, value, appends });
  } else if (appends) {
    table[key] = [...((table[key] ?? []) as Plain[]), value];
  } else {
    table[key] = value;
  }
}
