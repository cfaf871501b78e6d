import { SERVERS, json } from './actions.mjs';
import { prefixOf } from './commands.mjs';

export const urls = ['http://127.0.0.1:8765/'];

const APPROVALS = [
  '"on-request"',
  '"never"',
  ...[true, false].map(
    (on) => `{ granular = { sandbox_approval = ${on}, rules = ${!on}, mcp_elicitations = true } }`,
  ),
];
const SANDBOXES = [
  ...['read-only', 'workspace-write', 'danger-full-access'].map(
    (mode) => `sandbox_mode = "${mode}"`,
  ),
  ...[':read-only', ':workspace', ':danger-full-access'].map(
    (profile) => `default_permissions = "${profile}"`,
  ),
];
const WRITE_OPTIONS = [
  'writable_roots = ["{home}/shared"]',
  'network_access = true',
  'exclude_slash_tmp = true',
];
const SERVER_OPTIONS = [
  'enabled_tools = ["search"]',
  'disabled_tools = ["create_issue"]',
  'tools.search.approval_mode = "approve"',
];
const SLIPS = [
  'oops',
  'prefix_rule(pattern = ["ls"], decision = "deny")',
  'prefix_rule(pattern = ["ls"], match = ["pwd"])',
];

const config = (random) =>
  [
    ...(random.chance(0.4) ? [`approval_policy = ${random.pick(APPROVALS)}`] : []),
    ...(random.chance(0.5) ? [random.pick(SANDBOXES)] : []),
    ...(random.chance(0.4) ? ['[sandbox_workspace_write]', ...random.some(WRITE_OPTIONS, 3)] : []),
    ...SERVERS.flatMap((name) => [
      `[mcp_servers.${name}]`,
      'command = "mock-mcp"',
      ...random.some(SERVER_OPTIONS, 1),
      ...(random.chance(0.4)
        ? [
            `default_tools_approval_mode = "${random.pick(['approve', 'prompt', 'writes', 'auto'])}"`,
          ]
        : []),
    ]),
    '',
  ].join('\n');

function rules(random, commands) {
  const rule = (command) => {
    const pattern = prefixOf(random, command)
      .split(' ')
      .map((word) => (random.chance(0.15) ? [word, 'other'] : word));
    return `prefix_rule(pattern = ${json(pattern)}, decision = "${random.pick(['allow', 'allow', 'prompt', 'forbidden'])}")`;
  };
  const wrappers = random.chance(0.2) ? [random.pick(['bash', 'env', 'sudo'])] : [];
  return `${[...[...random.sample(commands, 5), ...wrappers].map(rule), ...(random.chance(0.07) ? [random.pick(SLIPS)] : [])].join('\n')}\n`;
}

export const configuration = (random, commands) => ({
  '~/.codex/config.toml': `${config(random)}[projects."{project}"]\ntrust_level = "trusted"\n`,
  '~/.codex/rules/default.rules': rules(random, commands),
  ...(random.chance(0.3) && { '.codex/config.toml': config(random) }),
  ...(random.chance(0.3) && { '.codex/rules/team.rules': rules(random, commands) }),
});
