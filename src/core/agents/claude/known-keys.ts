// Every key of Claude Code's settings. `npm run conformance -- --keys` holds it against the schema.
import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import { valuesOf } from '../../formats/tree.ts';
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
import { marketplaces } from '../marketplaces.ts';
import { HARMLESS } from './harmless-keys.ts';
import { LISTS } from './lists.ts';
import { AUTO_IN_PLAN, DENY_INSTEAD, MODE, NO_AUTO_MODE, SWITCHES } from './switches.ts';

const OTHERS_COUNT = "Others than the administrator's count";
const WEAKER = 'The sandbox is weaker';
const REACHES_HOST = 'Sandboxed commands can reach this host';
const OWN_PROXY = "The sandbox's traffic goes to this port, past Claude Code's own filter";

const switches = (): SwitchRow[] => [
  { ...NO_AUTO_MODE, at: 'disableAutoMode' },
  optInGuard('disableSkillShellExecution', 'Skills and commands run their inline shell', 'medium'),
  optInGuard('disableClaudeAiConnectors', 'The connectors of claude.ai are loaded'),
  optInGuard('disableRemoteControl', 'A session can be steered from another device'),
  optInGuard('disableDirectMcpSkills', 'MCP servers can bring skills'),
  optInGuard('disableMcpEvents', 'MCP servers can push events into a session'),
  optInGuard('disableCommandPluginSources', 'A marketplace can run a command', 'medium'),
  optInGuard('disableSideloadFlags', 'Flags can load plugins, agents and servers', 'medium'),
  optInGuard('isolatePeerMachines', 'Messages go to sessions on other machines without asking'),
  optInGuard('autoMode.classifyAllShell', 'Allow rules skip the classifier'),
  {
    ...optInGuard('strictPluginOnlyCustomization', 'Hooks and servers load from outside plugins'),
    meaning: ({ value, items }) => value === true || items.length > 0,
  },
  optInRight('skipWebFetchPreflight', 'Fetches skip the list of blocked hosts'),
  optInRight('skipAutoPermissionPrompt', 'Auto mode starts with no confirmation'),
  optInRight('remoteControlAtStartup', 'Every session can be steered from another device'),
  optInRight('autoUploadSessions', 'Every session is copied to claude.ai'),
  optInRight('channelsEnabled', 'MCP servers can push messages into a session'),
  optInRight('allowAllClaudeAiMcps', "The connectors of claude.ai load beside the administrator's"),
  optInRight('allowClaudeInChromeWithManagedMcp', 'Claude Code can drive the browser'),
  optInRight('allowNestedModelAccessUnderForceLogin', "Commands can use the runner's model access"),
  optInRight('permissions.webFetchAllowRulesSkipAsk', 'Allowed sites skip the ask rule'),
  optOutRight('syncClaudeAiSkills', 'Skills are taken over from claude.ai'),
  optOutRight('syncClaudeAiPlugins', 'Plugins are taken over from claude.ai'),
  {
    key: 'crossSessionInbound',
    order: ['refuse', 'hold', 'only from a like mode', 'accept'],
    unset: 'only from a like mode',
    loosened: 'Claude Code acts on more messages from other sessions',
  },
  ...sandboxSwitches(),
];

const sandboxSwitches = (): SwitchRow[] => [
  optInGuard('sandbox.network.strictAllowlist', 'Hosts off the list can be approved', 'medium'),
  optInGuard('sandbox.network.allowManagedDomainsOnly', OTHERS_COUNT, 'medium'),
  optInGuard('sandbox.filesystem.allowManagedReadPathsOnly', OTHERS_COUNT, 'medium'),
  optInGuard('sandbox.allowManagedExcludedCommandsOnly', OTHERS_COUNT, 'medium'),
  optInRight('sandbox.allowNestedUserNamespaces', WEAKER),
  optInRight('sandbox.allowNewRepositories', 'Sandboxed commands can make git repositories'),
  optInRight('sandbox.allowAppleEvents', 'Sandboxed commands can steer other apps', 'medium'),
  optInRight('sandbox.credentials.allowPlaintextInject', 'Credentials go out over plain HTTP'),
  {
    key: 'sandbox.limits',
    order: ['all', 'network'],
    unset: 'all',
    loosened: 'The sandbox no longer protects files',
    risk: 'medium',
  },
  {
    key: 'sandbox.network.covers',
    order: ['everything', 'commands'],
    unset: 'commands',
    loosened: 'The network rules hold for commands only',
  },
  {
    key: 'sandbox.credentials.preset',
    order: ['standard', 'none'],
    unset: 'standard',
    loosened: 'Sandboxed commands can read SSH keys and cloud logins',
    risk: 'medium',
  },
  {
    key: 'sandbox.credentials.sigv4.*',
    order: ['deny', 'passthrough'],
    unset: 'deny',
    loosened: 'AWS requests that cannot be signed anew pass the proxy',
  },
];

const lists = (): ListRow[] => [
  marketplaces('extraKnownMarketplaces'),
  marketplaces('extraKnownMarketplaces', 'additionalMarketplaces'),
  { key: 'blockedMarketplaces', guards: true, loosened: 'Plugins can come from here' },
  { key: 'pluginRedirects', loosened: 'Another plugin is loaded in place of this one' },
  { key: 'allowedChannelPlugins', loosened: 'This plugin can push messages into a session' },
  { key: 'agent', loosened: "Every session takes this subagent's prompt, tools and mode" },
  { key: 'autoMode.environment', loosened: 'The classifier is told to trust this' },
  {
    key: 'autoMode.hard_deny',
    guards: true,
    loosened: 'The classifier is no longer told to refuse this',
    risk: 'medium',
  },
  { key: 'forceLoginGatewayUrl', loosened: 'Logins go to this gateway' },
  { key: 'downloadsMirrorUrl', loosened: 'Updates are fetched from here' },
  { key: 'sshHostCommands', loosened: 'The desktop app runs this to find a host', risk: 'medium' },
  ...sandboxLists(),
];

const sandboxLists = (): ListRow[] => [
  { key: 'sandbox.ignoreViolations', loosened: 'These breaches of the sandbox go unreported' },
  {
    key: 'sandbox.enabledPlatforms',
    whole: true,
    covers: (old, now) => valuesOf(old).every((platform) => valuesOf(now).includes(platform)),
    loosened: 'On every other system, commands run outside the sandbox',
    risk: 'medium',
  },
  { key: 'sandbox.network.allow', alarming: ANY_HOST, loosened: REACHES_HOST },
  { key: 'sandbox.network.ask', guards: true, loosened: REACHES_HOST },
  { key: 'sandbox.network.deny', guards: true, loosened: REACHES_HOST },
  { key: 'sandbox.network.trustGitOverSsh', loosened: REACHES_HOST },
  { key: 'sandbox.network.allowLocalPorts', loosened: 'Sandboxed commands can reach this port' },
  { key: 'sandbox.network.allowMachLookup', loosened: 'Sandboxed commands can reach this service' },
  { key: 'sandbox.network.httpProxyPort', loosened: OWN_PROXY },
  { key: 'sandbox.network.socksProxyPort', loosened: OWN_PROXY },
  { key: 'sandbox.network.tlsTerminate.excludeDomains', loosened: 'This host is not inspected' },
  {
    key: 'sandbox.network.tlsTerminate.extraCaCertPaths',
    loosened: 'Sandboxed commands trust these certificates',
  },
  {
    key: 'sandbox.filesystem.allow',
    spell: (entry) => entry.string ?? entry.get('path')?.string ?? '',
    alarming: VITAL_PATH,
    loosened: 'Sandboxed commands can write here',
  },
  { key: 'sandbox.filesystem.ask', guards: true, loosened: 'Sandboxed commands can reach this' },
  { key: 'sandbox.filesystem.deny', guards: true, loosened: 'Sandboxed commands can reach this' },
  ...['files', 'envVars'].map((kind): ListRow => ({
    key: `sandbox.credentials.${kind}`,
    guards: true,
    loosened: 'Sandboxed commands can read or use this credential',
    risk: 'medium',
  })),
];

/** Settings that name a command for Claude Code to run. */
const HELPERS = `apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper
  processWrapper statusLine subagentStatusLine fileSuggestion`;
const FURTHER_PROGRAMS = `customHeadersHelper proxyAuthHelper policyHelper sandbox.bwrapPath
  sandbox.socatPath extraKnownMarketplaces.*.source.headersHelper
  additionalMarketplaces.*.source.headersHelper`;

export const helpers = once(() => wordList(HELPERS));

export const knownKeys = once(() =>
  KnownKey.from({
    switches: switches(),
    lists: lists(),
    limits: [
      { key: 'allowedHttpHookUrls' },
      { key: 'httpHookAllowedEnvVars' },
      { key: 'allowedProviders' },
      { key: 'strictKnownMarketplaces' },
      { key: 'strictKnownMarketplaces', at: 'allowedMarketplaces' },
    ],
    programs: [
      ...wordList(FURTHER_PROGRAMS).map((key) => ({ key })),
      { key: 'sandbox.ripgrep', notInProjects: true },
    ],
    readElsewhere: [
      ...keysOf([MODE, DENY_INSTEAD, AUTO_IN_PLAN, ...SWITCHES, ...LISTS]),
      ...helpers(),
      ...wordList(`permissions.allow permissions.ask permissions.deny hooks env enabledPlugins
        permissions.additionalDirectories mcpServers managedMcpServers allowedMcpServers
        deniedMcpServers`),
    ],
    harmless: HARMLESS,
  }),
);
