// Reads the rows of `permissions.ts`.
import type { Node } from '../../formats/tree.ts';
import { type Reading, at } from '../../model/reading.ts';
import { readHooks } from '../hooks.ts';
import type { Entry } from './entries.ts';
import type { Meaning } from './patterns.ts';
import type { Permissions, RuleList } from './permissions.ts';
import type { ClientRule } from './rulebook.ts';

/** Some clients nest their keys, and others write the dots. */
const settingAt = (root: Node, key: string): Node | undefined => root.get(key) ?? at(root, key);

/** The setting itself, or that member of each item of a list. */
function programsAt(root: Node, key: string): Node[] {
  const dot = key.lastIndexOf('.');
  const items = settingAt(root, key.slice(0, dot))?.items ?? [];
  const nodes = [settingAt(root, key), ...items.map((item) => item.get(key.slice(dot + 1)))];
  return nodes.filter((node) => node !== undefined);
}

export function readPermissions(
  root: Node,
  { lists, switches = [], programs = [], hasHooks }: Permissions,
  reading: Reading<ClientRule>,
): void {
  for (const list of lists) readList(root, list, reading);
  for (const row of switches) {
    const node = settingAt(root, row.key);
    if (node?.value !== undefined && row.order.includes(node.value)) reading.switch(node, row);
  }
  for (const key of programs) {
    for (const node of programsAt(root, key)) reading.program(node, key);
  }
  if (hasHooks) readHooks(root.get('hooks'), reading);
}

function readList(
  root: Node,
  { key, shape, inEditor }: RuleList,
  reading: Reading<ClientRule>,
): void {
  const value = settingAt(root, key);
  if (!value) return;
  if (inEditor) reading.marker(value, key);
  const entries = shape(value);
  for (const entry of entries) readEntry(entry, key, reading);

  const understood = new Set(entries.map(({ node, unit, holder }) => unit ?? holder ?? node));
  for (const item of value.items.filter((each) => !understood.has(each))) {
    reading.notAudited(item, 'this rule lacks a part, or has a form that Grantwatch does not know');
  }
}

function readEntry(entry: Entry, key: string, reading: Reading<ClientRule>): void {
  const { node, effect, text, unit, holder } = entry;
  const named = { key, text, unit, holder };
  if (!entry.meaning) {
    const concern = { risk: 'low', reason: 'Uses a tool without asking' } as const;
    reading.rule(node, effect, { ...named, concern });
    return;
  }

  const meaning = compiled(entry.meaning);
  if (meaning) reading.rule(node, effect, { ...named, ...meaning, rule: meaning.targets });
  else reading.notAudited(node, 'this regex is broken, or has a syntax that Grantwatch lacks');
}

function compiled(meaning: () => Meaning): Meaning | undefined {
  try {
    return meaning();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
