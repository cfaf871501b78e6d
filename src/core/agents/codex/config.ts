import { wordList } from '../../base/collections.ts';
import { dirname, isAbsolute, portable } from '../../base/paths.ts';
import { type Node, valuesOf } from '../../formats/tree.ts';
import type { List, Switch, Target } from '../../model/grant.ts';
import { type Reading, at } from '../../model/reading.ts';
import { readSecrets, readServers } from '../../model/server.ts';
import { inProject } from '../../model/source.ts';
import { folderTarget, toolTarget } from '../../model/targets.ts';
import { quote } from '../../shell/quote.ts';
import { readHooks } from '../hooks.ts';

export type CodexRule =
  | { type: 'prefix'; pattern: string[][]; anyCase: boolean }
  | { type: 'root'; path: string }
  | { type: 'access'; profile: string; path: string; access: string }
  | { type: 'tool'; server: string; tool?: string; mode: string };

type CodexReading = Reading<CodexRule>;

export const SANDBOX: Switch = {
  key: 'sandbox_mode',
  order: ['read-only', 'workspace-write', 'danger-full-access'],
  unset: 'workspace-write',
  mode: true,
  loosened: 'Commands can change more without asking',
  dangers: {
    'danger-full-access': {
      risk: 'high',
      reason: 'Codex runs commands with no sandbox',
      safetyOff: true,
    },
  },
};

export const APPROVAL: Switch = {
  key: 'approval_policy',
  order: ['untrusted', 'on-request', 'granular', 'never'],
  unset: 'on-request',
  mode: true,
  loosened: 'Codex asks a person less often',
  dangers: {
    never: {
      risk: 'low',
      reason:
        'Codex never asks: what would need a person is refused, and only the sandbox limits the rest',
      safetyOff: true,
    },
  },
};

const NETWORK = 'Sandboxed commands can reach any host without asking';
const network = (key: string): Switch => ({
  key,
  order: [false, true],
  unset: false,
  loosened: NETWORK,
  opens: { kind: 'fetch', url: 'https://example.com/' },
  category: 'url',
  dangers: { true: { risk: 'medium', reason: NETWORK } },
});

const SWITCHES: Switch[] = [
  network('sandbox_workspace_write.network_access'),
  {
    key: 'sandbox_workspace_write.exclude_slash_tmp',
    order: [true, false],
    unset: false,
    loosened: 'Commands can write to /tmp',
  },
  {
    key: 'sandbox_workspace_write.exclude_tmpdir_env_var',
    order: [true, false],
    unset: false,
    loosened: 'Commands can write to $TMPDIR',
  },
  {
    key: 'approvals_reviewer',
    order: ['user', 'auto_review'],
    unset: 'user',
    loosened: 'A model answers the prompts',
    dangers: {
      auto_review: {
        risk: 'medium',
        reason: 'A model, not a person, approves leaving the sandbox',
        safetyOff: true,
      },
    },
  },
  {
    key: 'web_search',
    order: ['disabled', 'cached', 'indexed', 'live'],
    unset: 'cached',
    loosened: 'Web search reaches further',
    category: 'url',
  },
  {
    key: 'features.hooks',
    order: [true, false],
    unset: true,
    loosened: 'No hook runs, so none can stop a call',
    risk: 'medium',
    category: 'hook',
  },
  {
    key: 'shell_environment_policy.inherit',
    order: ['none', 'core', 'all'],
    unset: 'all',
    loosened: 'Commands see more environment variables',
  },
  {
    key: 'shell_environment_policy.ignore_default_excludes',
    order: [false, true],
    unset: true,
    loosened: 'Commands see variables that hold keys and tokens',
  },
];

const LISTS: List[] = [
  {
    key: 'shell_environment_policy.exclude',
    guards: true,
    loosened: 'Commands see these variables',
  },
];
const TRUST: List = {
  key: 'projects.trusted',
  loosened: "Codex obeys this project's own config, rules and hooks",
};
const DISTRUST: List = {
  key: 'projects.untrusted',
  guards: true,
  loosened: 'Codex runs commands in this project without asking',
};
const PRESETS = new Map([
  [':read-only', 'read-only'],
  [':workspace', 'workspace-write'],
  [':danger-full-access', 'danger-full-access'],
]);
const TOOL_MODES = ['prompt', 'writes', 'auto', 'approve'];
const TOP_KEYS = wordList(
  'approval_policy sandbox_mode sandbox_workspace_write default_permissions approvals_reviewer mcp_servers web_search permissions',
);
const NAMED_PATHS = new Map([
  [':root', '/'],
  [':slash_tmp', '/tmp'],
  [':tmpdir', '/tmp'],
  [':workspace_roots', '.'],
  [':project_roots', '.'],
  [':cwd', '.'],
]);
const HOMES: Record<string, string> = {
  network_access: '[sandbox_workspace_write]',
  writable_roots: '[sandbox_workspace_write]',
  sandbox: 'sandbox_mode',
  ask_for_approval: 'approval_policy',
};

export const presetMode = (name: string): string | undefined => PRESETS.get(name);

export function readConfig(root: Node, reading: CodexReading): void {
  const shared = inProject(reading.source);
  readModes(root, reading);
  reading.switches(root, SWITCHES);
  reading.lists(root, LISTS);
  readRoots(at(root, 'sandbox_workspace_write.writable_roots'), reading);
  for (const [name, profile] of root.get('permissions')?.members ?? []) {
    readPermissions(name, profile, reading);
  }
  readServers(root.get('mcp_servers'), reading, readApprovals);
  readHooks(root.get('hooks'), reading);
  readSecrets(at(root, 'shell_environment_policy.set'), 'shell environment', reading);
  for (const [name, provider] of root.get('model_providers')?.members ?? []) {
    readSecrets(provider.get('http_headers'), `headers of the provider ${name}`, reading);
    const token = provider.get('experimental_bearer_token');
    if (token) reading.secret(token, `the token of the provider ${name}`);
  }

  const notify = root.get('notify');
  reading
    .with({ ignored: shared ? 'Codex ignores notify in a project' : undefined })
    .program(notify, 'notify', valuesOf(notify).map(quote).join(' '));
  for (const [name, profile] of root.get('profiles')?.members ?? []) {
    readModes(
      profile,
      reading.with({
        owner: `profile ${name}`,
        ignored: `Codex ${reading.source.agent.version} takes this profile from ${name}.config.toml, not from here`,
      }),
    );
  }
  const chosen = root.get('profile');
  if (chosen && shared) reading.ignoredKey(chosen, 'Codex ignores this key in a project');
  else if (chosen) reading.problem(chosen, 'a profile is chosen with --profile, not with this key');
  readProjects(root, reading);
  checkKeys(root, reading);
}

function readModes(table: Node, reading: CodexReading): void {
  const [sandbox, approval, permissions] = [
    table.get('sandbox_mode'),
    table.get('approval_policy'),
    table.get('default_permissions'),
  ];
  const policy = approval?.get('granular')
    ? 'granular'
    : approval?.value === 'on-failure'
      ? 'on-request'
      : approval?.value;
  const live = table.key === undefined;
  if (SANDBOX.order.includes(sandbox?.value ?? '')) reading.switch(sandbox, SANDBOX);
  else if (sandbox && live) {
    reading.problem(sandbox, `sandbox_mode must be one of ${SANDBOX.order.join(', ')}`);
  }
  if (APPROVAL.order.includes(policy ?? '')) reading.switch(approval, APPROVAL, policy);
  if (approval && live && (policy === 'untrusted' || !APPROVAL.order.includes(policy ?? ''))) {
    reading.problem(approval, 'approval_policy must be on-request, never or granular');
  }
  // It comes after sandbox_mode, since it wins in one file. The name of a profile is no mode to leave out.
  const name = permissions?.string;
  if (name !== undefined) {
    reading.switch(permissions, { ...SANDBOX, mode: PRESETS.has(name) }, presetMode(name) ?? name);
  }
}

function readRoots(list: Node | undefined, reading: CodexReading): void {
  const key = 'sandbox_workspace_write.writable_roots';
  reading.marker(list, key);
  for (const item of list?.strings ?? []) {
    const written = item.value.replaceAll('\\', '/');
    const path =
      isAbsolute(written) || written.startsWith('~')
        ? written
        : `${dirname(reading.source.path)}/${written}`;
    const dead = written.includes('*') ? 'a writable root is a folder, not a glob' : undefined;
    reading.rule(item, 'allow', {
      key,
      text: `writable_roots: ${item.value}`,
      ...(dead
        ? { dead }
        : { rule: { type: 'root', path }, targets: [folderTarget('edit', path)] }),
    });
  }
}

function readPermissions(profile: string, table: Node, reading: CodexReading): void {
  const key = `permissions.${profile}`;
  reading.switch(
    table.get('extends'),
    { ...SANDBOX, key: `${key}.extends`, unset: 'read-only', mode: false },
    presetMode(table.get('extends')?.string ?? '') ?? table.get('extends')?.string,
  );
  reading.switch(at(table, 'network.enabled'), network(`${key}.network.enabled`));
  const entries = (table.get('filesystem')?.children ?? []).flatMap((node) =>
    node.kind === 'object' ? node.children : node,
  );
  for (const node of entries) {
    const [access, written = ''] = [node.string, node.key];
    const path = NAMED_PATHS.get(written) ?? written;
    if (access === undefined || path.startsWith(':')) continue;
    const effect = access === 'write' ? 'allow' : access === 'read' ? 'ask' : 'deny';
    const targets = (effect === 'deny' ? (['read', 'edit'] as const) : (['edit'] as const)).map(
      (kind): Target => (path.includes('*') ? { kind, glob: path } : folderTarget(kind, path)),
    );
    reading.rule(node, effect, {
      key: `${key}.filesystem`,
      text: `${written} = ${access}`,
      targets,
      rule: { type: 'access', profile, path, access },
    });
  }
}

function readApprovals(node: Node, reading: CodexReading, server: string): void {
  const modes = [
    { mode: node.get('default_tools_approval_mode'), tool: undefined },
    ...(node.get('tools')?.children ?? []).map((tool) => ({
      mode: tool.get('approval_mode'),
      tool: tool.key,
    })),
  ];
  for (const { mode, tool } of modes) {
    if (!mode) continue;
    const value = mode.string ?? '';
    if (!TOOL_MODES.includes(value)) {
      reading.problem(mode, `${mode.key} must be one of ${TOOL_MODES.join(', ')}`);
    }
    // `auto` is the default, so it guards only as an exception to the server's mode.
    const targets = value === 'auto' && tool === undefined ? [] : [toolTarget(server, tool)];
    reading.rule(mode, value === 'approve' ? 'allow' : 'ask', {
      key: 'approval_mode',
      category: 'mcp',
      text: `${server}: ${tool ?? 'every tool'} = ${value}`,
      targets,
      restatesDefault: value === 'auto' && tool === undefined,
      rule: { type: 'tool', server, tool, mode: value },
    });
  }
  reading.limit(node.get('enabled_tools'), 'enabled_tools', 'mcp');
  reading.marker(node.get('disabled_tools'), 'disabled_tools');
  for (const item of node.get('disabled_tools')?.strings ?? []) {
    const meaning = item.value.includes('*')
      ? { dead: 'tools are named exactly, with no wildcards' }
      : {
          targets: [toolTarget(server, item.value)],
          rule: { type: 'tool', server, tool: item.value, mode: 'disabled' } as const,
        };
    reading.rule(item, 'deny', {
      key: 'disabled_tools',
      category: 'mcp',
      text: `${server}: ${item.value}`,
      ...meaning,
    });
  }
  for (const stray of ['autoApprove', 'alwaysAllow', 'trust'].flatMap(
    (key) => node.get(key) ?? [],
  )) {
    reading.ignoredKey(stray, 'Codex does not know this key, and ignores it');
  }
  reading.misspelt(node, ['enabled_tools', 'disabled_tools', 'default_tools_approval_mode']);
}

function readProjects(root: Node, reading: CodexReading): void {
  for (const [folder, table] of root.get('projects')?.members ?? []) {
    const level = table.get('trust_level');
    if (level && !inProject(reading.source)) {
      reading
        .with({ folder: portable(folder, 'win32') })
        .entry(level, level.value === 'untrusted' ? DISTRUST : TRUST, folder);
    }
  }
}

function checkKeys(root: Node, reading: CodexReading): void {
  for (const [key, home] of Object.entries(HOMES)) {
    const stray = root.get(key);
    if (stray) {
      reading.ignoredKey(
        stray,
        'Codex ignores this key at the top level',
        home.startsWith('[') ? `move it under ${home}` : `spell it ${home}`,
      );
    }
  }
  const [mode, profile, table] = [
    root.get('sandbox_mode'),
    root.get('default_permissions'),
    root.get('sandbox_workspace_write'),
  ];
  if (mode && profile) {
    reading.ignoredKey(
      mode,
      'default_permissions wins over this in one file',
      'keep one of the two',
    );
  }
  if (table && (profile ?? mode?.value === 'read-only')) {
    reading.ignoredKey(
      table,
      `Codex ignores this table ${profile ? 'beside default_permissions' : 'in the read-only sandbox'}`,
    );
  }
  for (const domains of root
    .get('permissions')
    ?.children.flatMap((each) => at(each, 'network.domains') ?? []) ?? []) {
    if (!at(root, 'features.network_proxy')) {
      reading.ignoredKey(domains, 'this does nothing unless features.network_proxy is on');
    }
  }
  for (const stray of inProject(reading.source)
    ? wordList('model_provider model_providers openai_base_url chatgpt_base_url otel').flatMap(
        (key) => root.get(key) ?? [],
      )
    : []) {
    reading.ignoredKey(stray, 'Codex ignores this key in a project');
  }
  for (const stray of root.get('projects')?.children.filter(({ key = '' }) => /.\/$/.test(key)) ??
    []) {
    reading.ignoredKey(stray, 'with a slash at its end, this path matches no project');
  }
  const hooks = at(root, 'features.hooks');
  if (hooks?.value === false && inProject(reading.source)) {
    reading.slip(
      hooks.label,
      'medium',
      'features.hooks = false',
      "this also switches off the user's own hooks, and whatever they guard",
      'remove it',
    );
  }
  reading.misspelt(root, TOP_KEYS);
  reading.misspelt(
    root.get('sandbox_workspace_write'),
    wordList('writable_roots network_access exclude_slash_tmp exclude_tmpdir_env_var'),
    true,
  );
  // A key typed at the end of the file lands in the last table.
  const tables = root.children.flatMap((table) =>
    /^(projects|mcp_servers)$/.test(table.key ?? '')
      ? table.children
      : /^(features|tui|notice|history)$/.test(table.key ?? '')
        ? table
        : [],
  );
  for (const stray of tables.flatMap((table) =>
    ['approval_policy', 'sandbox_mode'].flatMap((key) => table.get(key) ?? []),
  )) {
    reading.ignoredKey(
      stray,
      'a key below a [table] header belongs to that table, where Codex ignores it',
      'move it above the first table',
    );
  }
}

export function readRequirements(root: Node, reading: CodexReading): void {
  for (const key of [
    'allowed_approval_policies',
    'allowed_sandbox_modes',
    'allowed_web_search_modes',
  ]) {
    reading.limit(root.get(key), key, 'mode');
  }
  readHooks(root.get('hooks'), reading);
}
