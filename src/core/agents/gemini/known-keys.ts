// Every key of Gemini CLI's settings. `npm run conformance -- --keys` holds it against the schema.
import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import {
  ANY_HOST,
  KnownKey,
  type ListRow,
  type SwitchRow,
  keysOf,
  optInGuard,
  optInRight,
  optOutGuard,
  optOutRight,
} from '../key-table.ts';
import { HARMLESS } from './harmless-keys.ts';
import { COMMAND_KEYS, IGNORE_FILES, LISTS, MODE, SANDBOX, SWITCHES } from './switches.ts';

const switches = (): SwitchRow[] => [
  ...IGNORE_FILES.map(({ name, key }) => optOutGuard(key, `The files in ${name} can be read`)),
  optInGuard('security.blockGitExtensions', 'Extensions can come from any repository', 'medium'),
  optInGuard('security.enableConseca', 'No model checks the calls against the task'),
  optInGuard('advanced.ignoreLocalEnv', "A project's .env sets Gemini CLI's variables"),
  optInGuard('agents.browser.confirmSensitiveActions', 'The browser fills in forms unasked'),
  optInGuard('agents.browser.blockFileUploads', 'The browser can upload files'),
  optInRight('security.autoAddToPolicyByDefault', 'A prompt offers to approve for good first'),
  optInRight('experimental.gemmaModelRouter.autoStartServer', 'A local model server is started'),
  optOutRight('telemetry.logPrompts', 'Prompts are written to the telemetry'),
  {
    key: 'agents.browser.sessionMode',
    order: ['isolated', 'persistent', 'existing'],
    unset: 'persistent',
    loosened: 'The browser has more of your logins',
    dangers: {
      existing: { risk: 'medium', reason: 'The agent drives your own browser, with its logins' },
    },
  },
];

const lists = (): ListRow[] => [
  {
    key: 'security.environmentVariableRedaction.allowed',
    loosened: 'Commands see this variable',
  },
  {
    key: 'security.environmentVariableRedaction.blocked',
    guards: true,
    loosened: 'Commands see this variable',
  },
  {
    key: 'advanced.excludedEnvVars',
    guards: true,
    loosened: "A project's .env can set this variable",
  },
  {
    key: 'context.fileFiltering.customIgnoreFilePaths',
    guards: true,
    loosened: 'The files that it lists can be read',
    category: 'file',
  },
  {
    key: 'agents.browser.allowedDomains',
    alarming: ANY_HOST,
    loosened: 'The browser can reach this host',
    category: 'url',
  },
  { key: 'agents.browser.profilePath', loosened: 'The browser has the logins of this profile' },
  { key: 'telemetry.otlpEndpoint', loosened: 'Telemetry, which can hold prompts, goes here' },
  { key: 'experimental.gemmaModelRouter.classifier.host', loosened: 'Prompts go to this host' },
  { key: 'experimental.extensionRegistryURI', loosened: 'Extensions can come from here' },
  { key: 'extensions.disabled', guards: true, loosened: 'This extension is loaded again' },
];

export const knownKeys = once(() =>
  KnownKey.from({
    switches: switches(),
    lists: lists(),
    limits: [{ key: 'security.allowedExtensions', offWhenEmpty: true }],
    programs: [{ key: 'tools.shell.pager' }, { key: 'experimental.gemmaModelRouter.binaryPath' }],
    readElsewhere: [
      ...keysOf([MODE, SANDBOX, ...SWITCHES, ...LISTS]),
      ...COMMAND_KEYS,
      ...wordList(`tools.approvalMode tools.core tools.allowed tools.confirmationRequired
        tools.exclude policyPaths context.includeDirectories mcpServers mcp.allowed mcp.excluded
        hooks`),
    ],
    harmless: HARMLESS,
  }),
);
