import { SERVERS, TOOLS, json } from './actions.mjs';
import { prefixOf } from './commands.mjs';

export const urls = ['http://127.0.0.1:8765/docs', 'http://127.0.0.1:8765/private'];

const SHELL = 'run_shell_command';
const NAMES = [SHELL, 'read_file', 'write_file', 'web_fetch', 'mcp_tracker_search', 'mcp_docs_*'];

function policyRule(random, commands) {
  const prefix = () => prefixOf(random, random.pick(commands));
  const subject = random.pick([
    () => ({ toolName: SHELL, commandPrefix: prefix() }),
    () => ({ toolName: SHELL, commandPrefix: [prefix(), prefix(), prefix()] }),
    () => ({
      toolName: SHELL,
      commandPrefix: [prefix(), prefix()],
      [random.pick(['allowRedirection', 'allowCommandSubstitution'])]: true,
    }),
    () => ({
      toolName: SHELL,
      commandRegex: random.pick([
        `${prefix()}.*`,
        `(${prefix()}|${prefix()})`,
        `^${prefix()}`,
        '.*--force',
      ]),
    }),
    () => ({ toolName: random.pick([...NAMES, SHELL, '*']) }),
    () => ({
      toolName: random.pick(['read_file', 'write_file', 'web_fetch']),
      argsPattern: random.pick(['secrets/', '\\.md"', '"file_path":"src/', 'private']),
    }),
    () => ({ mcpName: random.pick(SERVERS), toolName: random.pick([...TOOLS, '*']) }),
  ])();
  const rule = {
    ...subject,
    decision: random.pick(['allow', 'allow', 'allow', 'ask_user', 'deny']),
    priority: random.pick([10, 100, 100, 220, 320, 500, 950]),
    ...(random.chance(0.1) && { modes: [random.pick(['default', 'autoEdit', 'plan'])] }),
    ...(random.chance(0.02) && random.pick([{ priority: 1000 }, { decision: 'ask' }])),
  };
  return `[[rule]]\n${Object.entries(rule)
    .map(([key, value]) => `${key} = ${json(value)}\n`)
    .join('')}`;
}

function settings(random, commands) {
  const entries = () => [
    ...random.some(commands, 4).map((command) => `${SHELL}(${prefixOf(random, command)})`),
    ...random.some(NAMES, 2),
  ];
  const server = () => ({
    command: 'mcp-server',
    ...random.pick([
      {},
      {},
      { trust: true },
      { excludeTools: ['search'] },
      { includeTools: ['search'], trust: true },
    ]),
  });
  return json({
    tools: {
      ...(random.chance(0.35) && { allowed: entries() }),
      ...(random.chance(0.06) && { core: entries() }),
      ...(random.chance(0.15) && {
        [random.pick(['exclude', 'confirmationRequired'])]: random.sample(NAMES, 1),
      }),
    },
    ...(random.chance(0.25) && {
      general: { defaultApprovalMode: random.pick(['auto_edit', 'auto_edit', 'plan', 'default']) },
    }),
    ...(random.chance(0.15) && { context: { includeDirectories: ['~/shared'] } }),
    ...(random.chance(0.1) && {
      mcp: { [random.pick(['allowed', 'excluded'])]: random.sample(SERVERS, 1) },
    }),
    mcpServers: Object.fromEntries(SERVERS.map((name) => [name, server()])),
  });
}

export const configuration = (random, commands) => ({
  '.gemini/settings.json': settings(random, commands),
  ...(random.chance(0.3) && { '~/.gemini/settings.json': settings(random, commands) }),
  ...(random.chance(0.75) && {
    '~/.gemini/policies/rules.toml': Array.from({ length: random.pick([2, 4, 6]) }, () =>
      policyRule(random, commands),
    ).join('\n'),
  }),
  ...(random.chance(0.2) && { [random.pick(['.gitignore', '.geminiignore'])]: 'dist/\n*.pem\n' }),
});
