import type { Node } from '../../formats/tree.ts';
import { type Reading, at } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { folderTarget } from '../../model/targets.ts';
import { readHooks } from '../hooks.ts';
import { includeMarketplaces } from '../plugins/marketplace.ts';
import { readKeys } from '../read-keys.ts';
import { readServers } from '../servers.ts';
import { helpers, knownKeys } from './known-keys.ts';
import { DENIED_SERVERS, LISTS, PLUGINS } from './lists.ts';
import { type ClaudeRule, readRule } from './rules.ts';
import { checkSchema } from './schema.ts';
import { checkKeys } from './stray-keys.ts';
import { AUTO_IN_PLAN, DENY_INSTEAD, MODE, SWITCHES } from './switches.ts';
import { readEnv } from './variables.ts';

export function readMode(
  node: Node | undefined,
  reading: Reading<ClaudeRule>,
  ignoredHere: readonly string[],
  row = MODE,
): void {
  const value = node?.value === 'manual' ? 'default' : node?.string;
  if (value === undefined || !MODE.order.includes(value)) return;
  reading.switch(node, row, value, {
    ignored: ignoredHere.includes(value)
      ? `Claude Code ${reading.source.agent.version} ignores this mode in this file`
      : undefined,
  });
}

export function readSettings(root: Node, reading: Reading<ClaudeRule>): void {
  checkSchema(root, reading);
  readRules(root.get('permissions'), reading);
  readFolders(root.get('permissions', 'additionalDirectories'), reading);
  readSwitches(root, reading);
  reading.lists(root, LISTS);
  readPrograms(root, reading);
  readPlugins(root, reading);
  includeMarketplaces(root, reading);
  readEnv(root.get('env'), reading);
  readServers(root.get('mcpServers'), reading);
  readServerLists(root, reading);
  readServers(root.get('managedMcpServers'), reading);
  checkKeys(root, reading);
  readKeys(root, knownKeys(), reading);
}

function readRules(permissions: Node | undefined, reading: Reading<ClaudeRule>): void {
  for (const effect of ['allow', 'ask', 'deny'] as const) {
    const key = `permissions.${effect}`;
    for (const item of permissions?.get(effect)?.items ?? []) {
      if (item.string === undefined) {
        const text = JSON.stringify(item.plain());
        reading.rule(item, effect, { key, text, dead: 'a rule must be a string' });
      } else {
        readRule(item, item.string, effect, key, reading);
      }
    }
  }
}

function readFolders(list: Node | undefined, reading: Reading<ClaudeRule>): void {
  for (const item of list?.strings ?? []) {
    const path = item.value;
    reading.rule(item, 'allow', {
      key: 'permissions.additionalDirectories',
      text: `additionalDirectories: ${path}`,
      rule: { type: 'folder', path },
      targets: [folderTarget('read', path)],
    });
  }
}

function readSwitches(root: Node, reading: Reading<ClaudeRule>): void {
  const isProject = inProject(reading.source);
  const ignoredModes = isProject ? ['bypassPermissions', 'auto'] : [];
  readMode(at(root, MODE.key), reading, ignoredModes);
  reading.switches(root, SWITCHES);

  const notInProject = isProject ? 'Claude Code ignores this key in a project' : undefined;
  reading.with({ ignored: notInProject }).switches(root, [DENY_INSTEAD]);

  const isShared = reading.source.scope === 'project';
  const notInShared = isShared ? 'Claude Code ignores this key in the shared file' : undefined;
  reading.with({ ignored: notInShared }).switches(root, [AUTO_IN_PLAN]);
}

function readPrograms(root: Node, reading: Reading<ClaudeRule>): void {
  readHooks(root.get('hooks'), reading);
  for (const key of helpers()) {
    const setting = root.get(key);
    reading.with({ unit: setting }).program(setting?.get('command') ?? setting, key);
  }
}

function readPlugins(root: Node, reading: Reading<ClaudeRule>): void {
  for (const [name, node] of root.get('enabledPlugins')?.members ?? []) {
    if (node.value === true) reading.entry(node, PLUGINS, name);
  }
}

const serverName = (item: Node): string =>
  item.get('serverName')?.string ?? JSON.stringify(item.plain());

function readServerLists(root: Node, reading: Reading<ClaudeRule>): void {
  const allowed = root.get('allowedMcpServers');
  reading.limit(allowed, 'allowedMcpServers', 'mcp', allowed?.items.map(serverName));
  for (const item of root.get('deniedMcpServers')?.items ?? []) {
    reading.entry(item, DENIED_SERVERS, serverName(item));
  }
}
