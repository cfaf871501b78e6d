// Reads a settings file by its agent's table of keys, and notes the keys that the table lacks.
import { type Node, valuesOf } from '../formats/tree.ts';
import type { Reading } from '../model/reading.ts';
import { inProject } from '../model/source.ts';
import { quote } from '../shell/quote.ts';
import type { KnownKey, LimitRow, ListRow, Row, SwitchRow } from './key-table.ts';
import { isBlank, noteUnknownKey } from './unknown-keys.ts';

/** A key in a file, and how far the table knows the way to it. */
interface Step {
  node: Node;
  known: KnownKey;
  /** The names that lead to it, as the file has them. */
  path: readonly string[];
}

/** It comes after the agent's own checks, since a key that they report is not noted again. */
export function readKeys<R>(root: Node, known: KnownKey, reading: Reading<R>): void {
  readMembers({ node: root, known, path: [] }, false, reading);
}

/** For VS Code, which splits a key at the top level at its dots. */
export function readDottedKey<R>(node: Node, known: KnownKey, reading: Reading<R>): void {
  const names = node.key?.split('.') ?? [];
  readMember({ node, known, path: [] }, names, false, reading);
}

function readMembers<R>(table: Step, isSettled: boolean, reading: Reading<R>): void {
  for (const [name, node] of table.node.members) {
    readMember({ node, known: table.known, path: table.path }, [name], isSettled, reading);
  }
}

function readMember<R>(
  { node, known: above, path }: Step,
  names: readonly string[],
  isSettled: boolean,
  reading: Reading<R>,
): void {
  const [name = '', ...rest] = names;
  const known = above.member(name);
  if (!known) {
    if (!isSettled) noteUnknownKey(node, names.join('.'), reading);
    return;
  }

  const step = { node, known, path: [...path, name] };
  const settles = isSettled || known.isSettled;
  if (rest.length > 0) return readMember(step, rest, settles, reading);
  for (const row of known.rows) readRow(step, row, reading);
  if (known.hasMembers) readMembers(step, settles, reading);
}

function readRow<R>({ node, path }: Step, { role, row }: Row, shared: Reading<R>): void {
  const key = row.at === undefined ? path.join('.') : row.key;
  const { source } = shared;
  const isIgnored = row.notInProjects === true && inProject(source);
  const ignored = `${source.agent.name} ignores this key in a project`;
  const reading = isIgnored ? shared.with({ ignored }) : shared;

  switch (role) {
    case 'switch':
      return readSwitch(node, { ...row, key }, reading);
    case 'list':
      return readList(node, { ...row, key }, reading);
    case 'limit':
      return readLimit(node, { ...row, key }, reading);
    case 'program':
      return reading.program(node, key, commandIn(node));
  }
}

function readSwitch<R>(node: Node, row: SwitchRow, reading: Reading<R>): void {
  const value = row.meaning ? row.meaning(node) : node.value;
  if (value !== undefined && row.order.includes(value)) reading.switch(node, row, value);
}

function readList<R>(node: Node, row: ListRow, reading: Reading<R>): void {
  const isOne = row.whole === true || node.kind === 'scalar';
  for (const entry of isOne ? [node] : node.children) {
    if (!isEntry(entry, row)) continue;
    const spell = row.spell ?? (isOne ? inWords : entryInWords);
    reading.entry(entry, row, spell(entry));
  }
}

function isEntry(node: Node, { only }: ListRow): boolean {
  return only === undefined ? !isBlank(node) : node.value === only;
}

function readLimit<R>(node: Node, row: LimitRow, reading: Reading<R>): void {
  if (node.kind !== 'array' || (row.offWhenEmpty && node.items.length === 0)) return;
  reading.limit(node, row.key, 'other', node.items.map(inWords));
}

function commandIn(node: Node): string | undefined {
  if (node.kind !== 'object') return node.string;
  const [program] = valuesOf(node.get('command') ?? node.get('path'));
  const args = valuesOf(node.get('args'));
  if (program === undefined || (args.length === 0 && node.get('command'))) return program;
  return [program, ...args].map(quote).join(' ');
}

function entryInWords(node: Node): string {
  if (node.key === undefined) return inWords(node);
  return node.value === true ? node.key : `${node.key} = ${inWords(node)}`;
}

/** What may hold a credential, and says nothing of what is granted. */
const PRIVATE_KEY = /^(env|\w*headers|\w*(password|secret|token))$/i;

/** The same whatever the order of a table's keys. */
function inWords(node: Node): string {
  if (node.kind === 'scalar') return String(node.value);
  if (node.kind === 'array') return node.items.map(inWords).join(', ');
  return node.children
    .filter(({ key = '' }) => !PRIVATE_KEY.test(key))
    .map((member) => `${member.key} ${inWords(member)}`)
    .sort()
    .join(', ');
}
