// Every key of Copilot CLI's settings. `npm run conformance -- --keys` holds it against the schema.
import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import {
  KnownKey,
  type ListRow,
  type SwitchRow,
  VITAL_PATH,
  keysOf,
  optInRight,
  optOutGuard,
  optOutRight,
} from '../key-table.ts';
import { marketplaces } from '../marketplaces.ts';
import { HARMLESS } from './harmless-keys.ts';
import { MANAGED_LISTS, MODE, SWITCHES } from './switches.ts';

const FILES = 'sandbox.userPolicy.filesystem';
const NETWORK = 'sandbox.userPolicy.network';
const KEYCHAIN = 'Sandboxed commands can read the keychain';
const MORE_TOOLS = "GitHub's built-in MCP server offers more tools";

const switches = (): SwitchRow[] => [
  optOutRight('sandbox.allowBypass', 'A command can ask to leave the sandbox'),
  optOutRight('sandbox.allowDevToolAccess', "Sandboxed commands can read build tools' settings"),
  optOutRight('sandbox.addCurrentWorkingDirectory', 'Sandboxed commands can write to the project'),
  optOutRight(`${NETWORK}.allowOutbound`, 'Sandboxed commands can reach the network', 'medium'),
  optOutRight(`${NETWORK}.allowLocalNetwork`, 'Sandboxed commands can reach local services'),
  optOutGuard('sandbox.sandboxMcpServers', 'MCP servers run outside the sandbox', 'medium'),
  optOutGuard('sandbox.sandboxLspServers', 'Language servers run outside the sandbox', 'medium'),
  optInRight('sandbox.auth.git', 'Sandboxed git has your login'),
  optInRight('sandbox.auth.gh', 'Sandboxed gh has your login'),
  optInRight('sandbox.userPolicy.seatbelt.keychainAccess', KEYCHAIN, 'medium'),
  optInRight('sandbox.userPolicy.experimental.seatbelt.keychainAccess', KEYCHAIN, 'medium'),
  optInRight('bashEnv', 'Every shell first runs the file that BASH_ENV names'),
  optInRight('storeTokenPlaintext', 'The login is kept in a file that commands can read'),
  optInRight('enableAllGithubMcpTools', MORE_TOOLS),
  optInRight('remoteSessions', 'A session can be steered from another device'),
  optOutRight('remoteExport', 'Sessions are copied to GitHub'),
  optOutRight('connectors', "The account's connectors are loaded"),
  {
    key: 'defaultMode',
    order: ['plan', 'interactive', 'autopilot'],
    unset: 'interactive',
    loosened: 'Copilot CLI starts in a mode that stops less',
  },
];

const lists = (): ListRow[] => [
  marketplaces('extraKnownMarketplaces'),
  {
    key: `${FILES}.readwritePaths`,
    alarming: VITAL_PATH,
    loosened: 'Sandboxed commands can write here',
  },
  { key: `${FILES}.readonlyPaths`, loosened: 'Sandboxed commands can read here' },
  { key: `${FILES}.deniedPaths`, guards: true, loosened: 'Sandboxed commands can reach this' },
  {
    key: `${NETWORK}.blockedHosts`,
    guards: true,
    loosened: 'Sandboxed commands can reach this host',
  },
  { key: `${NETWORK}.proxy.url`, loosened: "The sandbox's traffic goes through this proxy" },
  { key: 'sandbox.credentials.envVars', loosened: 'Sandboxed commands can use this credential' },
  { key: 'proxyUrl', loosened: 'Requests go through this proxy' },
  { key: 'copilotUrl', loosened: 'Prompts and the login go to this host' },
  { key: 'telemetry', loosened: 'This changes what telemetry holds, or where it goes' },
  { key: 'ahpEnvironment', whole: true, loosened: 'Sessions are hosted in this environment' },
  { key: 'extensions', loosened: 'This changes which extensions are started' },
  { key: 'powershellFlags', loosened: 'Every PowerShell is started with this' },
  { key: 'assistedApprovalInstructions', loosened: 'The model that approves is told this' },
  { key: 'skillDirectories', loosened: 'Skills are loaded from here' },
  { key: 'disabledSkills', guards: true, loosened: 'This skill is loaded again' },
  { key: 'disabledHooks', loosened: 'This hook no longer runs', risk: 'medium', category: 'hook' },
  { key: 'enabledMcpServers', loosened: 'This server can start', category: 'mcp' },
  { key: 'githubMcpToolsets', loosened: MORE_TOOLS, category: 'mcp' },
  { key: 'githubMcpTools', loosened: MORE_TOOLS, category: 'mcp' },
];

export const knownKeys = once(() =>
  KnownKey.from({
    switches: switches(),
    lists: lists(),
    limits: [
      { key: 'strictKnownMarketplaces' },
      { key: `${NETWORK}.allowedHosts`, offWhenEmpty: true },
    ],
    programs: [],
    readElsewhere: [
      ...keysOf([MODE, ...SWITCHES, ...MANAGED_LISTS]),
      ...wordList('allowedUrls deniedUrls disabledMcpServers hooks statusLine enabledPlugins'),
    ],
    harmless: HARMLESS,
  }),
);
