import { memoize } from '../../base/memo.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import type { Decision } from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import { DEFAULTS } from './defaults.ts';
import { KEYS, type Key, type Table } from './keys.ts';
import { TABLES, type VscodeRule } from './settings.ts';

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

/** One auto-approve setting, merged over all files. A key keeps the position at which it first came. */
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
    const [setting = '', event] = grant.key.split(' ');
    if (TABLES[setting] !== table) continue;
    const into = setting.startsWith('chat.agent') ? legacy : merged;
    if (event === 'wiped') into.clear();
    if (event === 'removed') into.set(grant.owner ?? '', undefined);
    if (grant.role === 'rule' && grant.rule?.type === 'key') {
      into.set(grant.rule.key, { ...grant.rule, approves: grant.effect === 'allow', grant });
    }
  }
  for (const [key, entry] of legacy) merged.set(key, entry);
  return [...merged.values()].filter((entry) => entry !== undefined);
}

export function indexEntries(entries: readonly Entry[]): (text: string) => Entry[] {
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
