import { SERVERS, TOOLS, json } from './actions.mjs';
import { prefixOf } from './commands.mjs';

export const urls = [
  'https://docs.localhost/guide',
  'http://docs.localhost/',
  'https://www.docs.localhost/',
  'https://api.localhost/v1/users',
];

const URL_RULES = [
  'docs.localhost',
  '*.docs.localhost',
  'http://docs.localhost',
  'https://api.localhost/v1',
  'https://api.localhost/v1/*',
  'api.example.test',
];

export function configuration(random, commands) {
  const approvals = [
    {
      kind: 'commands',
      commandIdentifiers: random
        .sample(commands, 6)
        .map((command) => `${prefixOf(random, command)}${random.pick(['', '', ':*'])}`),
    },
    ...(random.chance(0.5) ? [{ kind: 'write' }] : []),
    ...random
      .some(SERVERS, 2)
      .map((serverName) => ({ kind: 'mcp', serverName, toolName: random.pick([null, ...TOOLS]) })),
    ...(random.chance(0.05) ? [{ kind: 'unknown' }] : []),
  ];
  const settings = json({
    allowedUrls: random.some(URL_RULES, 3),
    deniedUrls: random.some(URL_RULES, 1),
    ...(random.chance(0.1) && { defaultPermissionMode: 'allow-all' }),
  });
  return {
    '~/.copilot/config.json': json({ trustedFolders: ['{project}'] }),
    '~/.copilot/permissions-config.json': json({
      locations: {
        '{project}': {
          tool_approvals: approvals,
          allowed_directories: random.some(['{home}/shared'], 1),
        },
      },
    }),
    '~/.copilot/settings.json': random.chance(0.05) ? settings.slice(0, -1) : settings,
    '~/.copilot/mcp-config.json': json({
      mcpServers: Object.fromEntries(
        SERVERS.map((name) => [
          name,
          { command: 'mock-mcp', args: [], tools: random.pick([['*'], ['*'], ['search']]) },
        ]),
      ),
    }),
    ...(random.chance(0.2) && {
      '.github/copilot/settings.json': json({
        [random.pick(['allowedUrls', 'deniedUrls'])]: random.sample(URL_RULES, 2),
      }),
    }),
  };
}
