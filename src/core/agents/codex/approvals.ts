// What the table of an MCP server says about its tools.
import type { Node } from '../../formats/tree.ts';
import { membersAt } from '../../model/reading.ts';
import { toolTarget } from '../../model/targets.ts';
import type { CodexReading } from './config.ts';

const TOOL_MODES = ['prompt', 'writes', 'auto', 'approve'];

const OTHER_CLIENTS_KEYS = ['autoApprove', 'alwaysAllow', 'trust'];

export function readApprovals(table: Node, reading: CodexReading, server: string): void {
  readToolMode(table.get('default_tools_approval_mode'), reading, server);
  for (const tool of table.get('tools')?.children ?? []) {
    readToolMode(tool.get('approval_mode'), reading, server, tool.key);
  }
  reading.limit(table.get('enabled_tools'), 'enabled_tools', 'mcp');
  readDisabledTools(table.get('disabled_tools'), reading, server);

  for (const stray of membersAt(table, OTHER_CLIENTS_KEYS)) {
    reading.ignoredKey(stray, 'Codex does not know this key, and ignores it');
  }
  reading.misspelt(table, ['enabled_tools', 'disabled_tools', 'default_tools_approval_mode']);
}

/** With no `tool`, the mode is that of the whole server. */
function readToolMode(
  node: Node | undefined,
  reading: CodexReading,
  server: string,
  tool?: string,
): void {
  if (!node) return;
  const mode = node.string ?? '';
  if (!TOOL_MODES.includes(mode)) {
    reading.problem(node, `${node.key} must be one of ${TOOL_MODES.join(', ')}`);
  }

  // `auto` is the default, so it guards only as an exception to the server's mode.
  const restatesDefault = mode === 'auto' && tool === undefined;
  const subject = tool ?? 'every tool';
  reading.rule(node, mode === 'approve' ? 'allow' : 'ask', {
    key: 'approval_mode',
    category: 'mcp',
    text: `${server}: ${subject} = ${mode}`,
    targets: restatesDefault ? [] : [toolTarget(server, tool)],
    restatesDefault,
    rule: { type: 'tool', server, tool, mode },
  });
}

function readDisabledTools(list: Node | undefined, reading: CodexReading, server: string): void {
  const key = 'disabled_tools';
  reading.marker(list, key);
  for (const item of list?.strings ?? []) {
    const tool = item.value;
    const meaning = tool.includes('*')
      ? { dead: 'tools are named exactly, with no wildcards' }
      : {
          targets: [toolTarget(server, tool)],
          rule: { type: 'tool', server, tool, mode: 'disabled' } as const,
        };
    reading.rule(item, 'deny', { key, category: 'mcp', text: `${server}: ${tool}`, ...meaning });
  }
}
