// The settings of VS Code's agent, other than its tables of approvals.
import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import {
  ANY_HOST,
  KnownKey,
  type ListRow,
  type SwitchRow,
  VITAL_PATH,
  keysOf,
  optInGuard,
  optInRight,
  optOutRight,
} from '../key-table.ts';
import { TABLE_SETTINGS } from './auto-approve.ts';
import { HARMLESS } from './harmless-keys.ts';
import { ELIGIBLE, GLOBAL, LEGACY_GLOBAL, REPLIES, SWITCHES, TERMINAL } from './switches.ts';

const DISCOVERY = 'chat.mcp.discovery.enabled';
const OTHERS_SERVERS = 'The MCP servers of other programs are loaded';
const REACHES_HOST = 'Sandboxed commands, which never ask, can reach this host';

const switches = (): SwitchRow[] => [
  optInRight('chat.useCustomAgentHooks', 'The hooks in custom agents run'),
  optInRight('chat.useCustomizationsInParentRepositories', "The parent repository's hooks run"),
  optInRight(DISCOVERY, OTHERS_SERVERS),
  optInRight(`${DISCOVERY}.*`, OTHERS_SERVERS),
  optInRight('chat.mcp.serverSampling.*.allowedOutsideChat', 'The server can use the model'),
  optOutRight('chat.mcp.serverSampling.*.allowedDuringChat', 'The server can use the model'),
  optOutRight('chat.autopilot.enabled', 'A chat can be set to skip all prompts'),
  optOutRight('chat.extensionTools.enabled', "Other extensions' tools can be called"),
  optOutRight('chat.plugins.enabled', 'Plugins are loaded'),
  optInGuard('github.copilot.chat.githubMcpServer.readonly', "GitHub's MCP server can write"),
  {
    ...optInRight('chat.editing.autoAcceptDelay', 'Edits are kept without a review'),
    meaning: ({ value }) => (typeof value === 'number' ? value > 0 : undefined),
  },
  {
    key: 'chat.mcp.autostart',
    order: ['never', 'onlyNew', 'newAndOutdated'],
    unset: 'newAndOutdated',
    loosened: 'More MCP servers start by themselves',
    category: 'mcp',
  },
];

const fileLists = (table: string): ListRow[] => [
  {
    key: `${table}.allowWrite`,
    alarming: VITAL_PATH,
    loosened: 'Sandboxed commands, which never ask, can write here',
  },
  { key: `${table}.denyRead`, guards: true, loosened: 'Sandboxed commands can read here' },
  { key: `${table}.denyWrite`, guards: true, loosened: 'Sandboxed commands can write here' },
];

const hostLists = (table: string): ListRow[] => [
  { key: `${table}.allowedDomains`, alarming: ANY_HOST, loosened: REACHES_HOST, category: 'url' },
  { key: `${table}.deniedDomains`, guards: true, loosened: REACHES_HOST, category: 'url' },
];

const lists = (): ListRow[] => [
  // Those under `TERMINAL` are the older names, which VS Code still reads.
  ...['chat.agent.sandboxNetwork', `${TERMINAL}.sandbox.network`].flatMap(hostLists),
  ...wordList(`chat.agent.sandboxFileSystem.linux chat.agent.sandboxFileSystem.mac
    ${TERMINAL}.sandbox.linuxFileSystem ${TERMINAL}.sandbox.macFileSystem`).flatMap(fileLists),
  {
    key: 'chat.pluginLocations',
    notInProjects: true,
    loosened: 'The hooks and servers of this plugin start by themselves',
    category: 'hook',
  },
  {
    key: 'chat.plugins.marketplaces',
    notInProjects: true,
    loosened: 'Plugins can come from here',
    category: 'hook',
  },
];

export const knownKeys = once(() =>
  KnownKey.from({
    switches: switches(),
    lists: lists(),
    limits: [],
    programs: [
      { key: `${TERMINAL}.terminalProfile.*` },
      { key: 'claudeCode.claudeProcessWrapper' },
    ],
    readElsewhere: [
      ...keysOf([GLOBAL, LEGACY_GLOBAL, REPLIES, ...SWITCHES]),
      ...TABLE_SETTINGS.map(({ name }) => name),
      ...wordList(`${ELIGIBLE} github.copilot.chat.additionalReadAccessPaths
        chat.hookFilesLocations claudeCode.environmentVariables chat.mcp.serverSampling`),
    ],
    harmless: HARMLESS,
  }),
);
