// Keys of a settings file that Claude Code ignores: misplaced, misspelt or repeated.
import { memoize } from '../../base/memo.ts';
import type { Node } from '../../formats/tree.ts';
import type { Reading } from '../../model/reading.ts';
import { LISTS } from './lists.ts';
import { DENY_INSTEAD, MODE, SWITCHES } from './switches.ts';

const MISPLACED: Record<string, string> = {
  allow: 'permissions.allow',
  allowedTools: 'permissions.allow',
  ask: 'permissions.ask',
  deny: 'permissions.deny',
  deniedTools: 'permissions.deny',
  disallowedTools: 'permissions.deny',
  ignorePatterns: 'permissions.deny',
  defaultMode: 'permissions.defaultMode',
  additionalDirectories: 'permissions.additionalDirectories',
  disableBypassPermissionsMode: 'permissions.disableBypassPermissionsMode',
};
const keysUnder = memoize((table): string[] =>
  [MODE, DENY_INSTEAD, ...SWITCHES, ...LISTS].flatMap(({ key }) =>
    key.startsWith(table) ? (key.slice(table.length).split('.')[0] ?? []) : [],
  ),
);

const TOP_KEYS = [
  'permissions',
  'hooks',
  'sandbox',
  'enableAllProjectMcpServers',
  'enabledMcpjsonServers',
  'disabledMcpjsonServers',
  'disableAllHooks',
];

export function checkKeys<R>(root: Node, reading: Reading<R>): void {
  for (const [key, home] of Object.entries(MISPLACED)) {
    const node = root.get(key);
    if (!node) continue;
    reading.ignoredKey(node, 'Claude Code ignores this key at the top level', `move it to ${home}`);
  }

  const permissions = root.get('permissions');
  const hooks = root.get('hooks');
  const sandbox = root.get('sandbox');
  const permissionKeys = [
    'allow',
    'ask',
    'deny',
    'additionalDirectories',
    'webFetchAllowRulesSkipAsk',
    ...keysUnder('permissions.'),
  ];
  reading.misspelt(root, TOP_KEYS);
  reading.misspelt(permissions, permissionKeys, true);
  reading.misspelt(hooks, ['PreToolUse', 'PostToolUse', 'PermissionRequest']);
  reading.misspelt(sandbox, keysUnder('sandbox.'));
  reading.duplicates(permissions, hooks, sandbox, ...(permissions?.children ?? []));
}
