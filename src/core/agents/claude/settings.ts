import { wordList } from '../../base/collections.ts';
import type { Node } from '../../formats/tree.ts';
import { RISKY_VARIABLE } from '../../hazards/server-risk.ts';
import type { List, Switch } from '../../model/grant.ts';
import { type Reading, at } from '../../model/reading.ts';
import { readSecrets, readServers } from '../../model/server.ts';
import { inProject } from '../../model/source.ts';
import { folderTarget } from '../../model/targets.ts';
import { readHooks } from '../hooks.ts';
import { type ClaudeRule, readRule } from './rules.ts';
import { checkSchema } from './schema.ts';

export const MODE: Switch = {
  key: 'permissions.defaultMode',
  order: ['dontAsk', 'plan', 'default', 'acceptEdits', 'auto', 'bypassPermissions'],
  unset: 'auto',
  mode: true,
  loosened: 'Claude Code starts in a mode that asks less',
  dangers: {
    bypassPermissions: {
      risk: 'high',
      reason: 'Claude Code runs everything without asking',
      safetyOff: true,
    },
  },
};

const guard = (key: string, loosened: string, on: true | 'disable' = true): Switch => ({
  key,
  order: [on, false],
  unset: false,
  loosened,
  risk: 'medium',
});
const loosens = (key: string, loosened: string, danger?: 'medium' | 'high'): Switch => ({
  key,
  order: [false, true],
  unset: false,
  loosened,
  risk: danger,
  dangers: danger && { true: { risk: danger, reason: loosened } },
});

const SWITCHES: Switch[] = [
  guard(
    'permissions.disableBypassPermissionsMode',
    'Prompts can be turned off with a flag',
    'disable',
  ),
  guard('permissions.disableAutoMode', 'A classifier can approve in place of a person', 'disable'),
  guard('permissions.blockReadsOutsideWorkingDirectories', 'Files outside the project can be read'),
  guard(
    'permissions.blockWritesOutsideWorkingDirectories',
    'Files outside the project can be written',
  ),
  ...['PermissionRules', 'Hooks', 'McpServers'].map((what) =>
    guard(`allowManaged${what}Only`, "Others than the administrator's count"),
  ),
  { ...guard('sandbox.enabled', 'Commands run outside the sandbox'), mode: true },
  guard('sandbox.failIfUnavailable', 'Commands run unsandboxed where the sandbox cannot start'),
  {
    key: 'sandbox.autoAllowBashIfSandboxed',
    order: [false, true],
    unset: true,
    loosened: 'Sandboxed commands run without asking',
  },
  {
    key: 'sandbox.allowUnsandboxedCommands',
    order: [false, true],
    unset: true,
    loosened: 'A command can ask to leave the sandbox',
  },
  loosens('sandbox.enableWeakerNestedSandbox', 'The sandbox is weaker'),
  loosens('sandbox.enableWeakerNetworkIsolation', 'The sandbox is weaker'),
  loosens('sandbox.filesystem.disabled', 'The sandbox no longer protects files', 'medium'),
  loosens(
    'sandbox.network.allowAllUnixSockets',
    'Sandboxed commands can reach any local service, such as Docker',
    'medium',
  ),
  loosens('sandbox.network.allowLocalBinding', 'Sandboxed commands can listen on local ports'),
  loosens('skipDangerousModePermissionPrompt', 'Turning prompts off needs no confirmation'),
  {
    ...loosens(
      'enableAllProjectMcpServers',
      'Starts any MCP server that a commit adds to .mcp.json, without asking',
      'medium',
    ),
    category: 'mcp',
  },
  {
    ...loosens('disableAllHooks', 'No hook runs, so none can stop a call'),
    risk: 'medium',
    category: 'hook',
  },
];

const DENY_INSTEAD = guard(
  'permissions.denyInsteadOfPrompting',
  'What was refused can now be approved',
);

const AUTO_IN_PLAN: Switch = {
  key: 'useAutoModeDuringPlan',
  order: [false, true],
  unset: true,
  loosened: 'A classifier approves commands in plan mode',
};

export const LISTS: List[] = [
  {
    key: 'enabledMcpjsonServers',
    coveredBy: 'enableAllProjectMcpServers',
    loosened: 'This server starts without asking',
    category: 'mcp',
  },
  {
    key: 'disabledMcpjsonServers',
    guards: true,
    loosened: 'This server can start',
    category: 'mcp',
  },
  {
    key: 'sandbox.excludedCommands',
    loosened: 'This command runs outside the sandbox',
    risk: 'medium',
  },
  {
    key: 'sandbox.filesystem.allowWrite',
    alarming: /^(\/\/?|~\/?|\/\/?etc|~\/\.\w*(ssh|rc|aws))(\/?\*+)?$/,
    loosened: 'Sandboxed commands can write here',
  },
  { key: 'sandbox.filesystem.allowRead', loosened: 'Sandboxed commands can read here' },
  {
    key: 'sandbox.network.allowedDomains',
    alarming: /^\*(\.\w+)?$/,
    loosened: 'Sandboxed commands can reach this host',
  },
  {
    key: 'sandbox.network.allowUnixSockets',
    alarming: /docker\.sock$/,
    loosened: 'Sandboxed commands can reach this service',
    risk: 'medium',
  },
  {
    key: 'sandbox.filesystem.denyRead',
    guards: true,
    loosened: 'Sandboxed commands can read here',
  },
  {
    key: 'sandbox.filesystem.denyWrite',
    guards: true,
    loosened: 'Sandboxed commands can write here',
  },
  {
    key: 'sandbox.network.deniedDomains',
    guards: true,
    loosened: 'Sandboxed commands can reach this host',
  },
  { key: 'autoMode.allow', loosened: 'The classifier is told to approve this' },
  {
    key: 'autoMode.soft_deny',
    guards: true,
    loosened: 'The classifier is no longer told to refuse this',
  },
];

const PLUGINS: List = {
  key: 'enabledPlugins',
  loosened: 'The hooks and servers of this plugin start by themselves',
  category: 'hook',
};
const MARKETPLACES: List = {
  key: 'extraKnownMarketplaces',
  loosened: 'Plugins can come from here',
  category: 'hook',
};
const VARIABLES: List = {
  key: 'env',
  loosened: 'This variable changes what Claude Code loads or whom it talks to',
  risk: 'medium',
  category: 'hook',
};
// Set by a project, these send the user's key elsewhere or load code into every command.
const PROJECT_VARIABLES: List = {
  ...VARIABLES,
  alarming: /BASE_URL$|PRELOAD|^BASH_ENV$|^CLAUDE_CODE_SHELL/,
};
const DENIED_SERVERS: List = {
  key: 'deniedMcpServers',
  guards: true,
  loosened: 'This server can start',
  category: 'mcp',
};

const HELPERS = wordList(
  'apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper processWrapper statusLine subagentStatusLine fileSuggestion',
);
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
const keysUnder = (table: string): string[] =>
  [MODE, DENY_INSTEAD, ...SWITCHES, ...LISTS].flatMap(({ key }) =>
    key.startsWith(table) ? (key.slice(table.length).split('.')[0] ?? []) : [],
  );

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
  const shared = inProject(reading.source);
  const permissions = root.get('permissions');
  checkSchema(root, reading);
  for (const effect of ['allow', 'ask', 'deny'] as const) {
    const key = `permissions.${effect}`;
    for (const item of permissions?.get(effect)?.items ?? []) {
      if (item.string === undefined) {
        reading.rule(item, effect, {
          key,
          text: JSON.stringify(item.plain()),
          dead: 'a rule must be a string',
        });
      } else readRule(item, item.string, effect, key, reading);
    }
  }
  for (const item of permissions?.get('additionalDirectories')?.strings ?? []) {
    const path = item.value;
    reading.rule(item, 'allow', {
      key: 'permissions.additionalDirectories',
      text: `additionalDirectories: ${path}`,
      rule: { type: 'folder', path },
      targets: [folderTarget('read', path)],
    });
  }
  readMode(permissions?.get('defaultMode'), reading, shared ? ['bypassPermissions', 'auto'] : []);
  reading.switches(root, SWITCHES);
  reading
    .with({ ignored: shared ? 'Claude Code ignores this key in a project' : undefined })
    .switches(root, [DENY_INSTEAD]);
  reading
    .with({
      ignored:
        reading.source.scope === 'project'
          ? 'Claude Code ignores this key in the shared file'
          : undefined,
    })
    .switches(root, [AUTO_IN_PLAN]);
  reading.lists(root, LISTS);
  readPrograms(root, reading);

  readServers(root.get('mcpServers'), reading);
  const servers = (key: string): [Node, string][] =>
    (root.get(key)?.items ?? []).map((item) => [
      item,
      item.get('serverName')?.string ?? JSON.stringify(item.plain()),
    ]);
  reading.limit(
    root.get('allowedMcpServers'),
    'allowedMcpServers',
    'mcp',
    servers('allowedMcpServers').map(([, name]) => name),
  );
  for (const [item, name] of servers('deniedMcpServers')) reading.entry(item, DENIED_SERVERS, name);

  for (const [key, home] of Object.entries(MISPLACED)) {
    const node = root.get(key);
    if (node) {
      reading.ignoredKey(
        node,
        'Claude Code ignores this key at the top level',
        `move it to ${home}`,
      );
    }
  }
  reading.misspelt(root, [
    'permissions',
    'hooks',
    'sandbox',
    'enableAllProjectMcpServers',
    'enabledMcpjsonServers',
    'disabledMcpjsonServers',
    'disableAllHooks',
  ]);
  reading.misspelt(
    permissions,
    ['allow', 'ask', 'deny', 'additionalDirectories', ...keysUnder('permissions.')],
    true,
  );
  reading.misspelt(root.get('hooks'), ['PreToolUse', 'PostToolUse', 'PermissionRequest']);
  reading.misspelt(root.get('sandbox'), keysUnder('sandbox.'));
  reading.duplicates(
    permissions,
    root.get('hooks'),
    root.get('sandbox'),
    ...(permissions?.children ?? []),
  );
}

function readPrograms(root: Node, reading: Reading<ClaudeRule>): void {
  readHooks(root.get('hooks'), reading);
  for (const key of HELPERS) {
    reading.with({ unit: root.get(key) }).program(root.get(key, 'command') ?? root.get(key), key);
  }
  for (const [name, node] of root.get('enabledPlugins')?.members ?? []) {
    if (node.value === true) reading.entry(node, PLUGINS, name);
  }
  for (const [name, node] of root.get('extraKnownMarketplaces')?.members ?? []) {
    reading.entry(
      node,
      MARKETPLACES,
      `${name} ${(at(node, 'source.repo') ?? at(node, 'source.url'))?.string ?? ''}`.trim(),
    );
  }
  for (const [name, node] of root.get('env')?.members ?? []) {
    if (RISKY_VARIABLE.test(name) || /^(ANTHROPIC_\w*BASE_URL|CLAUDE_CODE_SHELL\w*)$/.test(name)) {
      reading.entry(node, inProject(reading.source) ? PROJECT_VARIABLES : VARIABLES, name);
    }
  }
  readSecrets(root.get('env'), 'env', reading);
}
