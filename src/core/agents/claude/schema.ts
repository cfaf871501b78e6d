// One value of the wrong type makes Claude Code drop the whole settings file.
import { wordList } from '../../base/collections.ts';
import type { Node } from '../../formats/tree.ts';
import { type Reading, at } from '../../model/reading.ts';

const TYPES: Record<string, string> = {
  object:
    'permissions sandbox env statusLine enabledPlugins autoMode sandbox.network sandbox.filesystem',
  array: `
    permissions.allow permissions.ask permissions.deny permissions.additionalDirectories
    companyAnnouncements sandbox.excludedCommands sandbox.network.allowedDomains
    sandbox.filesystem.allowWrite sandbox.filesystem.denyRead sandbox.filesystem.denyWrite`,
  boolean: `
    enableAllProjectMcpServers disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled
    respectGitignore spinnerTipsEnabled verbose skipDangerousModePermissionPrompt
    permissions.denyInsteadOfPrompting permissions.blockReadsOutsideWorkingDirectories
    permissions.blockWritesOutsideWorkingDirectories sandbox.enabled
    sandbox.autoAllowBashIfSandboxed sandbox.allowUnsandboxedCommands`,
  number: 'cleanupPeriodDays',
  string:
    '$schema model apiKeyHelper outputStyle language statusLine.command attribution.commit attribution.pr',
};
const CHOICES: Record<string, string> = {
  'permissions.defaultMode': 'default manual acceptEdits plan auto dontAsk bypassPermissions',
  'permissions.disableBypassPermissionsMode': 'disable',
  'permissions.disableAutoMode': 'disable',
  autoUpdatesChannel: 'latest stable rc',
};
/** Where a value is there, what else must hold of it. */
const DEMANDS: readonly [key: string, demand: string, holds: (node: Node) => boolean][] = [
  ['cleanupPeriodDays', 'be at least 1', ({ value }) => typeof value !== 'number' || value >= 1],
  [
    'statusLine',
    'have a type and a command',
    (node) =>
      node.kind !== 'object' ||
      (node.get('type') !== undefined && node.get('command') !== undefined),
  ],
  ['attribution', 'be an object', ({ string }) => string === undefined],
  [
    'enabledPlugins',
    'map each plugin to true or false',
    ({ children }) => children.every(({ string }) => string === undefined),
  ],
  ...wordList('permissions.additionalDirectories enabledMcpjsonServers disabledMcpjsonServers').map(
    (key): (typeof DEMANDS)[number] => [
      key,
      'hold strings only',
      ({ items }) => items.every(({ string }) => string !== undefined),
    ],
  ),
];
const NOUNS: Record<string, string> = {
  object: 'an object',
  array: 'a list',
  boolean: 'true or false',
  number: 'a number',
  string: 'a string',
};
const CHECKS = Object.entries(TYPES).flatMap(([type, keys]) =>
  wordList(keys).map((key) => ({ type, key })),
);

const HOOK_TYPE = /^(command|prompt|agent|http|mcp_tool)$/;

export function checkSchema<R>(root: Node, reading: Reading<R>): void {
  checkTypes(root, reading);
  checkChoices(root, reading);
  checkDemands(root, reading);
  checkHooks(root, reading);
}

function typeOf({ kind, value }: Node): string {
  if (kind !== 'scalar') return kind;
  return value === null ? 'null' : typeof value;
}

function checkTypes<R>(root: Node, reading: Reading<R>): void {
  for (const { key, type } of CHECKS) {
    const node = at(root, key);
    if (node && typeOf(node) !== type) reading.problem(node, `${key} must be ${NOUNS[type]}`);
  }
}

function checkChoices<R>(root: Node, reading: Reading<R>): void {
  for (const [key, words] of Object.entries(CHOICES)) {
    const node = at(root, key);
    if (!node) continue;
    const choices = wordList(words);
    if (choices.includes(node.string ?? '')) continue;
    const shown = choices.map((choice) => `"${choice}"`).join(' or ');
    reading.problem(node, `${key} must be ${shown}`);
  }
}

function checkDemands<R>(root: Node, reading: Reading<R>): void {
  for (const [key, demand, holds] of DEMANDS) {
    const node = at(root, key);
    if (node && !holds(node)) reading.problem(node, `${key} must ${demand}`);
  }
}

function checkHooks<R>(root: Node, reading: Reading<R>): void {
  for (const event of ['PreToolUse', 'PermissionRequest']) {
    const groups = root.get('hooks', event);
    const malformed =
      groups?.kind === 'array' ? groups.items.find((group) => !isHookGroup(group)) : groups;
    if (!malformed) continue;
    reading.problem(
      malformed,
      `a ${event} hook must be { "matcher": "…", "hooks": [{ "type": "command", "command": "…" }] }, in a list`,
    );
  }
}

function isHookGroup(group: Node): boolean {
  const matcher = group.get('matcher');
  if (matcher && matcher.string === undefined) return false;
  const hooks = group.get('hooks');
  return hooks?.kind === 'array' && hooks.items.every(isHook);
}

function isHook(hook: Node): boolean {
  const type = hook.get('type')?.string ?? '';
  const timeout = hook.get('timeout')?.value ?? 0;
  if (!HOOK_TYPE.test(type) || typeof timeout !== 'number') return false;
  return type !== 'command' || hook.get('command')?.string !== undefined;
}
