import type { Addition, Node, Plain } from '../../formats/tree.ts';
import type { RuleGrant } from '../../model/grant.ts';
import { type Entry, type Pattern, type RuleWriter, prefixesIn } from '../../model/writer.ts';
import { SHELL } from './tools.ts';

/** The keys of a `[[rule]]` that say what it matches. The others say how it decides. */
const MATCHING_KEYS = ['toolName', 'commandPrefix', 'commandRegex', 'argsPattern'];

const LIST_ALSO_LOADS =
  'that list also decides which servers load, so name the unwanted ones in mcp.excluded';

export const writer: RuleWriter = {
  allows(patterns, replaced) {
    return replaced.holder
      ? inPolicy(patterns, replaced, replaced.holder)
      : inSettings(patterns, replaced);
  },

  // In the settings, only a whole tool can be made to ask.
  guards: () => [],

  whyKept({ key }) {
    if (key !== 'mcp.allowed') return undefined;
    return 'mcp.allowed also says which servers load. To be asked, delete the list, and name the unwanted servers in mcp.excluded.';
  },

  advice({ key, owner, source }) {
    if (key === 'mcp.allowed') return `delete all of mcp.allowed; ${LIST_ALSO_LOADS}`;
    const listed = source.root?.get('mcp', 'allowed')?.strings ?? [];
    if (key !== 'trust' || !listed.some(({ value }) => value === owner)) return undefined;
    return `remove it, and delete all of mcp.allowed, which trusts the server too; ${LIST_ALSO_LOADS}`;
  },
};

const mcpToolsIn = (patterns: readonly Pattern[]): { server: string; tool: string }[] =>
  patterns.filter((pattern) => pattern.kind === 'mcp');

function inSettings(patterns: readonly Pattern[], { key }: RuleGrant): Entry[] {
  const names = [
    ...prefixesIn(patterns).map((words) => `${SHELL}(${words.join(' ')})`),
    ...mcpToolsIn(patterns).map(({ server, tool }) => `mcp_${server}_${tool}`),
  ];
  if (key === 'tools.allowed' || key === 'tools.core') return names.map((value) => ({ value }));
  return names.map((value) => ({ keys: ['tools', 'allowed'], appends: true, value }));
}

function inPolicy(patterns: readonly Pattern[], { node }: RuleGrant, table: Node): Entry[] {
  const prefixes = prefixesIn(patterns).map((words) => words.join(' '));
  if (node.parent?.key === 'commandPrefix') return prefixes.map((value) => ({ value }));

  const tools = mcpToolsIn(patterns).map(({ server, tool }) =>
    table.get('mcpName') ? tool : `mcp_${server}_${tool}`,
  );
  const rules: Addition[] = [];
  if (prefixes.length > 0) {
    rules.push(ruleLike(table, { toolName: SHELL, commandPrefix: prefixes }));
  }
  if (tools.length > 0) rules.push(ruleLike(table, { toolName: tools }));
  return rules;
}

function ruleLike(table: Node, matching: Record<string, Plain>): Addition {
  const value = { ...matching };
  for (const [key, member] of table.members) {
    if (!MATCHING_KEYS.includes(key)) value[key] = member.plain();
  }
  return { keys: ['rule'], appends: true, value };
}
