// Spells values in the syntax of a source.
import type { Format } from '../formats/index.ts';
import type { Plain } from '../formats/tree.ts';
import type { Source } from '../model/source.ts';

type Table = Record<string, Plain>;

export const isTable = (value: Plain): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const tomlKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));

/** What stands before a member's value in a table between braces. */
export const keyPrefix = (key: string, syntax: Format['id']): string =>
  syntax === 'toml' ? `${tomlKey(key)} = ` : `${JSON.stringify(key)}: `;

/** A value on one line. */
export const literal = (value: Plain, source: Source): string =>
  spell(value, source.kind.format.id);

function spell(value: Plain, syntax: Format['id']): string {
  if (Array.isArray(value)) {
    const items = value.map((item) => spell(item, syntax));
    return `[${items.join(', ')}]`;
  }
  if (isTable(value)) return syntax === 'rules' ? spellCall(value) : spellTable(value, syntax);
  if (syntax === 'rules' && typeof value === 'boolean') return value ? 'True' : 'False';
  return JSON.stringify(value);
}

function spellTable(table: Table, syntax: Format['id']): string {
  const members = Object.entries(table).map(
    ([key, member]) => keyPrefix(key, syntax) + spell(member, syntax),
  );
  return `{ ${members.join(', ')} }`;
}

/** In a rules file, a table stands for a call. */
function spellCall({ function: called, ...given }: Table): string {
  const named = Object.entries(given).map(([key, value]) => `${key} = ${spell(value, 'rules')}`);
  return `${called as string}(${named.join(', ')})`;
}
