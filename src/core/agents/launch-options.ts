// The kinds of option from which each agent's `flags.ts` and `action.ts` are made.
import { jsonc } from '../formats/index.ts';
import type { Node, Plain, Scalar } from '../formats/tree.ts';
import type { List, Switch } from '../model/grant.ts';
import type { Option } from '../model/launch.ts';
import type { Reading } from '../model/reading.ts';
import { isSwitchedOn } from './own-hook.ts';
import { LOCAL_URL, SENDS_KEY, readVariable } from './variables.ts';

type Names = Option['names'];
type Read<R> = (item: Node, reading: Reading<R>) => void;

/** A name, perhaps with a pattern in brackets that may itself hold one level of them. */
const TOOL = /(?:\$\{[^}]*\}|[^\s,()[\]"'\\])+(?:\((?:[^()]|\([^()]*\))*(?:\)|$))?/g;

export const toolsIn = (value: string): string[] => value.match(TOOL) ?? [];

export const separated = (value: string): string[] =>
  value
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

/** A flag with no value, or a variable that is on, which sets a switch. */
export const sets = <R>(names: Names, row: Switch, value: Scalar = true): Option<R> => ({
  names,
  read(item, reading) {
    if (isSwitchedOn(String(item.value))) reading.switch(item, row, value);
  },
});

/** The same, for a switch that only a launch has. */
export const turnsOn = <R>(names: Names, loosened: string, risk?: 'medium'): Option<R> =>
  sets(names, {
    key: names[0],
    order: [false, true],
    unset: false,
    loosened,
    dangers: risk && { true: { risk, reason: loosened, safetyOff: true } },
  });

/** Its value is one of a switch's. */
export const chooses = <R>(names: Names, row: Switch): Option<R> => ({
  names,
  takes: 'one',
  read(item, reading) {
    if (row.order.includes(item.value ?? '')) reading.switch(item, row);
  },
});

/** Its values are the entries of a list. */
export const lists = <R>(names: Names, row: Omit<List, 'key'>): Option<R> => ({
  names,
  takes: 'one',
  items: separated,
  read: (item, reading) => reading.entry(item, { ...row, key: names[0] }, item.string ?? ''),
});

/** It takes any number of tools or rules, with commas or spaces between them. */
export const namesTools = <R>(names: Names, read: Read<R>): Option<R> => ({
  names,
  takes: 'several',
  items: toolsIn,
  read,
});

/** The value of JSON text, or else the text. A slip is put up with, as a template has them. */
export function jsonOrText(value: string): Plain {
  const root = /^\s*[{[]/.test(value) ? jsonc.parse(`{"value":${value}}`).root : undefined;
  return root?.get('value')?.plain() ?? value;
}

/** It takes JSON, or the path of a file, which is named and not followed. */
export const loadsJson = <R>(names: Names, what: string, read: Read<R>): Option<R> => ({
  names,
  takes: 'one',
  items: (value) => [jsonOrText(value)],
  read(item, reading) {
    if (item.kind === 'object') {
      read(item, reading);
      return;
    }
    const row = { key: names[0], loosened: `The agent loads ${what} from this file` };
    reading.entry(item, row, item.string ?? '');
    reading.notAudited(
      item,
      `the ${what} in the file that it names are not rated with this launch`,
    );
  },
});

/** A variable that swaps the address of the agent's model. */
export const redirects = <R>(name: string): Option<R> => ({
  names: [name],
  read: (item, reading) =>
    readVariable(name, item, reading, [{ names: /./, does: SENDS_KEY, harmless: LOCAL_URL }]),
});

export const PLUGIN_OPTION = {
  loosened: 'The hooks and servers of this plugin start by themselves',
  category: 'hook',
} as const;

export const ACCOUNT_OPTION = {
  loosened: 'This account can start the agent without write access',
} as const;
