// Every key of Codex's config. `npm run conformance -- --keys` holds it against the program.
import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import type { Node } from '../../formats/tree.ts';
import {
  ANY_HOST,
  KnownKey,
  type ListRow,
  type SwitchRow,
  keysOf,
  optInRight,
  optOutGuard,
  optOutRight,
} from '../key-table.ts';
import { marketplaces } from '../marketplaces.ts';
import { HARMLESS } from './harmless-keys.ts';
import { APPROVAL, LISTS, REVIEWER, SANDBOX, SWITCHES } from './switches.ts';

/** The two tables that set the network proxy up. They have the same keys. */
const PROXY_TABLES = ['permissions.*.network', 'features.network_proxy'];
const REACHES_HOST = 'Sandboxed commands can reach this host';
const ANY_SOCKET = 'Sandboxed commands can reach any local service, such as Docker';

const reviewerOf = ({ value }: Node): Node['value'] =>
  value === 'guardian_subagent' ? 'auto_review' : value;

const reviewer = (key: string): SwitchRow => ({ ...REVIEWER, key, meaning: reviewerOf });

function toolMode(key: string): SwitchRow {
  const reason = 'Every one of these tools runs without asking';
  return {
    key,
    order: ['prompt', 'writes', 'auto', 'approve'],
    unset: 'auto',
    loosened: 'More of these tools run without asking',
    dangers: key.includes('.tools.') ? undefined : { approve: { risk: 'medium', reason } },
    category: 'mcp',
  };
}

const proxySwitches = (table: string): SwitchRow[] => [
  {
    ...optInRight(`${table}.dangerously_allow_all_unix_sockets`, ANY_SOCKET),
    dangers: { true: { risk: 'medium', reason: ANY_SOCKET } },
  },
  optInRight(`${table}.dangerously_allow_non_loopback_proxy`, 'Other machines can use the proxy'),
  optInRight(`${table}.allow_local_binding`, 'Sandboxed commands can reach local services'),
  {
    key: `${table}.mode`,
    order: ['limited', 'full'],
    unset: 'full',
    loosened: 'Sandboxed commands can also send data to the allowed hosts',
  },
];

const switches = (): SwitchRow[] => [
  reviewer(REVIEWER.key),
  reviewer('apps.*.approvals_reviewer'),
  reviewer('apps.*.tools.*.approvals_reviewer'),
  reviewer('apps.*.links.*.approvals_reviewer'),
  ...wordList(`apps.*.default_tools_approval_mode apps.*.links.*.default_tools_approval_mode
    apps.*.tools.*.approval_mode plugins.*.mcp_servers.*.default_tools_approval_mode
    plugins.*.mcp_servers.*.tools.*.approval_mode`).map(toolMode),
  optOutRight('apps.*.enabled', "The app's tools can be called"),
  optOutRight('apps.*.default_tools_enabled', "The app's tools can be called"),
  optOutRight('apps.*.tools.*.enabled', 'The tool can be called'),
  optOutRight('apps.*.destructive_enabled', 'Tools that destroy data can be called', 'medium'),
  optOutRight('apps.*.open_world_enabled', 'Tools that reach other people can be called'),
  optInRight('plugins.*.enabled', 'The hooks and servers of this plugin start by themselves'),
  optOutRight('plugins.*.mcp_servers.*.enabled', 'This server can start'),
  optOutRight('allow_login_shell', 'Commands can load your shell profile'),
  optInRight('shell_environment_policy.experimental_use_profile', 'Commands load your profile'),
  optInRight('otel.log_user_prompt', 'Prompts are written to the telemetry'),
  optOutRight('features.apps', "The account's apps can be called"),
  optOutRight('features.plugins', 'Plugins are loaded'),
  optOutRight('features.remote_plugin', "The account's plugins are loaded"),
  optOutRight('features.skill_mcp_dependency_install', 'A skill can bring its MCP servers'),
  optOutRight('features.computer_use', 'Codex can steer other apps'),
  optOutRight('features.browser_use', 'Codex can drive a browser'),
  optOutRight('features.browser_use_external', 'Codex can drive your own browser'),
  optOutRight('features.browser_use_full_cdp_access', "Codex can use the browser's debugger"),
  optInRight('features.web_search_request', 'Web search reaches further'),
  optOutGuard('features.write_stdin_approval', 'Input to a running command needs no approval'),
  {
    key: 'features.network_proxy',
    order: [true, false],
    unset: false,
    meaning: (node) => node.value ?? node.get('enabled')?.value === true,
    loosened: 'Where the network is on, no list of hosts limits it',
    risk: 'medium',
    category: 'url',
  },
  {
    key: 'windows.sandbox',
    order: ['elevated', 'unelevated'],
    unset: 'unelevated',
    loosened: 'The sandbox of Windows is weaker',
  },
  ...PROXY_TABLES.flatMap(proxySwitches),
];

const proxyLists = (table: string): ListRow[] => [
  { key: `${table}.domains`, only: 'allow', alarming: ANY_HOST, loosened: REACHES_HOST },
  { key: `${table}.domains`, only: 'deny', guards: true, loosened: REACHES_HOST },
  {
    key: `${table}.unix_sockets`,
    only: 'allow',
    alarming: /docker\.sock\b/,
    loosened: 'Sandboxed commands can reach this service',
    risk: 'medium',
  },
];

const address = (key: string): ListRow => ({
  key,
  notInProjects: true,
  loosened: 'Prompts and the login go to this host',
});

const lists = (): ListRow[] => [
  marketplaces('marketplaces'),
  ...PROXY_TABLES.flatMap(proxyLists),
  ...wordList(`openai_base_url chatgpt_base_url model_providers.*.base_url
    experimental_realtime_ws_base_url experimental_realtime_webrtc_call_base_url`).map(address),
  ...['exporter', 'trace_exporter', 'metrics_exporter'].map((exporter): ListRow => ({
    key: `otel.${exporter}.*.endpoint`,
    notInProjects: true,
    loosened: 'Telemetry, which can hold prompts, goes here',
  })),
  { key: 'mcp_oauth_callback_url', loosened: 'The logins of MCP servers come back through here' },
  {
    key: 'auto_review.policy',
    loosened: 'The model that answers the prompts is told this',
    risk: 'medium',
  },
  { key: 'mcp_servers.*.env_vars', loosened: 'The server sees this variable', category: 'mcp' },
  {
    key: 'plugins.*.mcp_servers.*.disabled_tools',
    guards: true,
    loosened: 'This tool can be called',
    category: 'mcp',
  },
  {
    key: 'shell_environment_policy.filters',
    only: 'exclude',
    guards: true,
    loosened: 'Commands see these variables',
  },
  {
    key: 'shell_environment_policy.filters',
    only: 'include',
    loosened: 'Commands see these variables',
  },
  { key: 'browser_use', loosened: 'This changes what Codex may do in a browser' },
  { key: 'computer_use', loosened: 'This changes which apps Codex may steer' },
];

export const knownKeys = once(() =>
  KnownKey.from({
    switches: switches(),
    lists: lists(),
    limits: [
      { key: 'shell_environment_policy.include_only', offWhenEmpty: true },
      { key: 'plugins.*.mcp_servers.*.enabled_tools' },
    ],
    programs: [{ key: 'model_providers.*.auth', notInProjects: true }],
    readElsewhere: [
      ...keysOf([SANDBOX, APPROVAL, ...SWITCHES, ...LISTS]),
      ...wordList(`default_permissions sandbox_workspace_write.writable_roots permissions.*.extends
        permissions.*.filesystem permissions.*.workspace_roots permissions.*.network.enabled
        mcp_servers model_providers hooks notify agents profile profiles projects
        shell_environment_policy.set`),
    ],
    harmless: HARMLESS,
  }),
);
