import { memoize } from '../../base/memo.ts';
import type { Node } from '../../formats/tree.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import type { Decision } from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import { WHOLE_LINE, erasureOf } from './auto-approve.ts';
import { defaults } from './defaults.ts';
import { KEYS, type Key, type Table } from './keys.ts';
import type { VscodeRule } from './settings.ts';

export interface Entry {
  key: string;
  match: Key;
  approves: boolean;
  wholeLine: boolean;
  /** Absent for a built-in rule. */
  grant?: Grant;
}

const defaultsOf = memoize((table): Entry[] =>
  [...defaults()[table as Table]].map(([key, approves]) => ({
    key,
    approves,
    wholeLine: false,
    match: KEYS[table as Table](key, true),
  })),
);

/** What the files so far say under one key. Two objects merge field by field. */
interface Slot {
  entry?: Entry;
  /** Set while the value is an object. */
  fields?: { wholeLine: boolean };
}

/** One auto-approve setting, merged over all files. A key keeps its first position. */
export function mergeTable(
  table: Table,
  grants: readonly Grant<VscodeRule>[],
  withDefaults = true,
): Entry[] {
  const defaults = withDefaults ? defaultsOf(table) : [];
  const merged = new Map<string, Slot>(defaults.map((entry) => [entry.key, { entry }]));
  const legacy = new Map<string, Slot>();

  for (const grant of grants) {
    if (grant.role === 'rule' && grant.rule?.type === 'key' && grant.rule.table === table) {
      const into = grant.rule.legacy ? legacy : merged;
      const entry = { ...grant.rule, approves: grant.effect === 'allow', grant };
      into.set(entry.key, laidOver(into.get(entry.key), grant.node, entry));
    }

    const erased = erasureOf(grant);
    if (erased?.table === table) {
      const from = erased.legacy ? legacy : merged;
      const key = grant.owner ?? '';
      if (erased.erasure === 'wiped') from.clear();
      else from.set(key, laidOver(from.get(key), grant.node));
    }
  }

  for (const [key, slot] of legacy) merged.set(key, slot);
  return [...merged.values()].flatMap(({ entry }) => entry ?? []);
}

/** `own` is the rule that the value makes by itself, if any. */
function laidOver(weaker: Slot | undefined, value: Node, own?: Entry): Slot {
  if (value.kind !== 'object') return { entry: own };

  const given = value.get(WHOLE_LINE);
  const wholeLine = given ? given.value === true : weaker?.fields?.wholeLine === true;
  const keepsVerdict = weaker?.fields && !value.get('approve') && !value.get('approveRequest');
  const entry = keepsVerdict ? weaker.entry : own;
  return { entry: entry && { ...entry, wholeLine }, fields: { wholeLine } };
}

/** Finds the entries that match a command, URL or path. */
export type Lookup = (text: string) => Entry[];

export function indexEntries(entries: readonly Entry[]): Lookup {
  const index = new PrefixIndex<Entry>();
  for (const entry of entries) index.add(entry.match.prefix, entry);
  return (text) => index.find(text).filter(({ match }) => match.test.test(text));
}

/** The decision of entries that all say the same. */
export function decisionOf(entries: readonly Entry[]): Decision {
  const builtIn = entries.find(({ grant }) => !grant);
  const approves = entries[0]?.approves === true;
  return {
    verdict: approves ? 'allow' : 'ask',
    because: entries.flatMap(({ grant }) => grant ?? []),
    builtIn: builtIn && `the built-in rule ${builtIn.key}`,
    byBuiltInRule: builtIn !== undefined,
    guarded: builtIn && !approves,
  };
}
