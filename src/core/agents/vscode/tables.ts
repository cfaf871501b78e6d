import { memoize } from '../../base/memo.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import type { Decision } from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import { erasureOf } from './auto-approve.ts';
import { DEFAULTS } from './defaults.ts';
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
  [...DEFAULTS[table as Table]].map(([key, approves]) => ({
    key,
    approves,
    wholeLine: false,
    match: KEYS[table as Table](key, true),
  })),
);

/** One auto-approve setting, merged over all files. A key keeps its first position. */
export function mergeTable(
  table: Table,
  grants: readonly Grant<VscodeRule>[],
  withDefaults = true,
): Entry[] {
  const merged = new Map<string, Entry | undefined>(
    withDefaults ? defaultsOf(table).map((entry) => [entry.key, entry]) : [],
  );
  const legacy = new Map<string, Entry | undefined>();

  for (const grant of grants) {
    if (grant.role === 'rule' && grant.rule?.type === 'key' && grant.rule.table === table) {
      const into = grant.rule.legacy ? legacy : merged;
      into.set(grant.rule.key, { ...grant.rule, approves: grant.effect === 'allow', grant });
    }

    const erased = erasureOf(grant);
    if (erased?.table === table) {
      const from = erased.legacy ? legacy : merged;
      if (erased.erasure === 'wiped') from.clear();
      else from.set(grant.owner ?? '', undefined);
    }
  }

  for (const [key, entry] of legacy) merged.set(key, entry);
  return [...merged.values()].filter((entry) => entry !== undefined);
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
