import type { Node } from '../../formats/tree.ts';
import { at } from '../../model/reading.ts';
import { folderTarget, toolTarget } from '../../model/targets.ts';
import { readHooks } from '../hooks.ts';
import { readKeys } from '../read-keys.ts';
import { readServers } from '../servers.ts';
import { reportIgnoredKeys } from './ignored-keys.ts';
import { knownKeys } from './known-keys.ts';
import { readPolicyPaths } from './policy-paths.ts';
import { type GeminiReading, type GeminiRule, OUTSIDE_PLAN, RANKS } from './ranking.ts';
import { COMMAND_KEYS, LISTS, MODE, SANDBOX, SWITCHES } from './switches.ts';
import { readToolLists } from './tool-lists.ts';

export function readSettings(root: Node, reading: GeminiReading): void {
  readMode(at(root, 'tools.approvalMode'), reading);
  readMode(at(root, MODE.key), reading);
  reading.switches(root, SWITCHES);
  readSandbox(at(root, SANDBOX.key), reading);
  readPolicyPaths(root, reading);
  reading.lists(root, LISTS);

  readToolLists(root, reading);
  readIncludedFolders(root, reading);
  readServers(root.get('mcpServers'), reading, readServerRules);
  readServerLists(root, reading);

  readHooks(root.get('hooks'), reading);
  for (const key of COMMAND_KEYS) reading.program(at(root, key), key);
  reportIgnoredKeys(root, reading);
  readKeys(root, knownKeys(), reading);
}

function readMode(node: Node | undefined, reading: GeminiReading): void {
  if (!node) return;
  if (!MODE.order.includes(node.value ?? '')) {
    reading.problem(node, `${node.key} must be plan, default or auto_edit`);
    return;
  }
  const ignored =
    node.value === 'yolo' ? 'Gemini CLI takes this mode only from the --yolo flag' : undefined;
  reading.switch(node, MODE, node.value, { ignored });
}

/** The value may also be the name of a sandbox, or a table of options. */
function readSandbox(node: Node | undefined, reading: GeminiReading): void {
  if (!node) return;
  const isOff = node.value === false || node.get('enabled')?.value === false;
  reading.switch(node, SANDBOX, !isOff);
}

function readIncludedFolders(root: Node, reading: GeminiReading): void {
  for (const item of at(root, 'context.includeDirectories')?.strings ?? []) {
    reading.rule(item, 'allow', {
      key: 'context.includeDirectories',
      text: `includeDirectories: ${item.value}`,
      rule: { type: 'folder', path: item.value },
      targets: [folderTarget('read', item.value)],
    });
  }
}

const wholeServer = (server: string, rank: number): GeminiRule => ({
  type: 'setting',
  rank,
  server,
  tool: '*',
  modes: OUTSIDE_PLAN,
});

/** The rules in one server's own entry. */
function readServerRules(node: Node, reading: GeminiReading, server: string): void {
  const trust = node.get('trust');
  if (trust?.value === true) {
    reading.rule(trust, 'allow', {
      key: 'trust',
      text: `${server}: trust`,
      targets: [toolTarget(server)],
      rule: wholeServer(server, RANKS.trust),
    });
  }

  reading.limit(node.get('includeTools'), 'includeTools', 'mcp');
  for (const item of node.get('excludeTools')?.strings ?? []) {
    reading.rule(item, 'deny', {
      key: 'excludeTools',
      text: `${server}: ${item.value}`,
      targets: [toolTarget(server, item.value)],
      rule: { type: 'removal', server, tool: item.value },
    });
  }
  reading.misspelt(node, ['includeTools', 'excludeTools']);
}

function readServerLists(root: Node, reading: GeminiReading): void {
  reading.limit(at(root, 'mcp.allowed'), 'mcp.allowed', 'mcp');
  for (const item of at(root, 'mcp.allowed')?.strings ?? []) {
    reading.rule(item, 'allow', {
      key: 'mcp.allowed',
      text: `mcp.allowed: ${item.value}`,
      targets: [toolTarget(item.value)],
      rule: wholeServer(item.value, RANKS.allowedServer),
    });
  }
  for (const item of at(root, 'mcp.excluded')?.strings ?? []) {
    reading.rule(item, 'deny', {
      key: 'mcp.excluded',
      text: `mcp.excluded: ${item.value}`,
      targets: [toolTarget(item.value)],
      rule: { type: 'removal', server: item.value, tool: '*' },
    });
  }
}
