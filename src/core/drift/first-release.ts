// What releases up to 0.2.0 read, and so all that a baseline of theirs can hold. It is a record of
// those releases, and does not change with the readers.
import { wordList } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import { matchesWildcard } from '../matching/wildcard.ts';
import type { Grant } from '../model/grant.ts';
import { type SourceFile, inProject } from '../model/source.ts';

const SERVERS = 'mcpServers servers';
const HOOKS = wordList('command bash powershell linux osx windows url')
  .map((key) => `hooks.*.${key}`)
  .join(' ');
const VARIABLES = wordList(`NODE_OPTIONS LD_PRELOAD LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES PYTHONPATH
  PYTHONSTARTUP BASH_ENV HTTP_PROXY HTTPS_PROXY ALL_PROXY NODE_TLS_REJECT_UNAUTHORIZED
  NPM_CONFIG_REGISTRY PIP_INDEX_URL UV_INDEX_URL ANTHROPIC_*BASE_URL CLAUDE_CODE_SHELL*`)
  .map((name) => `env.${name}`)
  .join(' ');

const CLAUDE = `${SERVERS} ${HOOKS} ${VARIABLES} permissions.allow permissions.ask permissions.deny
  permissions.additionalDirectories permissions.defaultMode permissions.disable* permissions.block*
  permissions.denyInsteadOfPrompting allowManaged*Only useAutoModeDuringPlan disableAllHooks
  skipDangerousModePermissionPrompt enableAllProjectMcpServers *abledMcpjsonServers
  allowedMcpServers deniedMcpServers enabledPlugins extraKnownMarketplaces autoMode.allow
  autoMode.soft_deny apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh
  otelHeadersHelper processWrapper statusLine subagentStatusLine fileSuggestion sandbox.enabled
  sandbox.failIfUnavailable sandbox.autoAllowBashIfSandboxed sandbox.allowUnsandboxedCommands
  sandbox.enableWeaker* sandbox.excludedCommands sandbox.filesystem.disabled
  sandbox.filesystem.*Read sandbox.filesystem.*Write sandbox.network.*edDomains
  sandbox.network.*UnixSockets sandbox.network.allowLocalBinding projects`;

const CODEX = `${HOOKS} sandbox_mode approval_policy default_permissions approvals_reviewer
  sandbox_workspace_write web_search features.hooks shell_environment_policy.inherit
  shell_environment_policy.ignore_default_excludes shell_environment_policy.exclude
  permissions.*.extends permissions.*.network.enabled permissions.*.filesystem mcp_servers notify
  profiles projects allowed_approval_policies allowed_sandbox_modes allowed_web_search_modes calls`;

const GEMINI = `${SERVERS} ${HOOKS} general.defaultApprovalMode tools.approvalMode tools.sandbox*
  tools.allowed tools.confirmationRequired tools.core tools.exclude tools.*Command mcp *olicyPaths
  hooksConfig context.includeDirectories security.disable* security.toolSandboxing
  security.folderTrust security.enablePermanentToolApproval
  security.environmentVariableRedaction.enabled rule`;

const COPILOT = `${SERVERS} ${HOOKS} defaultPermissionMode permissions sandbox.enabled statusLine
  disableAllHooks allowedUrls deniedUrls disabledMcpServers enabledPlugins trustedFolders locations`;

const VSCODE = `${SERVERS} mcp.servers chat.*autoApprove* chat.tools.eligibleForAutoApproval
  chat.permissions.default chat.tools.terminal.blockDetectedFileWrites chat.agent.sandbox
  chat.tools.terminal.autoReplyToPrompts chat.tools.terminal.sandbox.enabled chat.mcp.access
  chat.useClaudeHooks chat.useHooks claudeCode.initialPermissionMode *.allowDangerouslySkipPermissions
  github.copilot.chat.additionalReadAccessPaths`;

const FRONT_MATTER = `${SERVERS} ${HOOKS} allowed-tools tools disallowedTools permissionMode`;
const CLIENTS = `${SERVERS} context_servers amp.mcpServers agent.always_allow_tool_actions`;
const EVERYTHING = '*';

/**
 * The files by the end of their paths, and the keys that were read in them, with all below those.
 * A variable can move an agent's home folder, so its name is left out.
 */
const FILES: readonly [agent: RegExp, path: RegExp, keys: string][] = [
  [/^claude$/, /\/((managed-)?settings[^/]*|managed-settings\.d\/[^/]+|\.claude)\.json$/, CLAUDE],
  [/^claude$/, /\/(\.mcp|managed-mcp)\.json$/, EVERYTHING],
  [/^claude$/, /\/((agents|commands)\/.+|skills\/[^/]+\/SKILL)\.md$/, FRONT_MATTER],
  [/^codex$/, /(config\.toml|\/requirements\.toml|\/hooks\.json|\.rules)$/, CODEX],
  [/^gemini$/, /(\/settings\.json|\/system-defaults\.json|\.toml)$/, GEMINI],
  [/^copilot$/, /(settings(\.local)?|(?<!lsp-)config|\/mcp|\/hooks\/[^/]+)\.json$/, COPILOT],
  [/^vscode$/, /(\/settings\.json|\/mcp\.json|\.code-workspace)$/, VSCODE],
  [/^vscode$/, /\/state\.vscdb$/, EVERYTHING],
  [/^opencode$/, /\/opencode\.jsonc?$/, 'mcp permission'],
  [/^grantwatch$/, /\.json$/, EVERYTHING],
  [/^(zed|qwen|amp)$/, /\/settings\.json$/, CLIENTS],
  [/^cline$/, /\/globalStorage\/.*\/cline_mcp_settings\.json$/, CLIENTS],
  [/^continue$/, /\.(json|ya?ml)$/, CLIENTS],
  [
    /^(claude-desktop|cursor|windsurf|roo|kiro|amazonq|junie|factory)$/,
    /\/(mcp|mcp_config|mcp_settings|claude_desktop_config)\.json$/,
    CLIENTS,
  ],
];

/** Below the keys above, and yet neither read nor stored. */
const PASSED_OVER = ['mcp_servers.*.env_vars'];

type File = Pick<SourceFile, 'agent' | 'path' | 'scope' | 'namedBy' | 'plugin'>;

const rows = once(() =>
  FILES.map(([agent, path, keys]) => ({ agent, path, keys: wordList(keys.toLowerCase()) })),
);

function keysReadIn({ agent, path }: File): string[] | undefined {
  return rows().find((row) => row.agent.test(agent.id) && row.path.test(path))?.keys;
}

/** The parts of a plugin that were found as ordinary files. */
const LOOSE_PART = /\/\.claude\/skills\/[^/]+\/SKILL\.md$/;
const wasPartRead = (file: File): boolean =>
  LOOSE_PART.test(file.path) || (inProject(file) && file.path.endsWith('/.mcp.json'));

export function wasFileRead(file: File): boolean {
  if (file.plugin) return wasPartRead(file);

  // These have the names of files that were read, in places that were not searched.
  const isNamedAnew = file.namedBy !== undefined && file.agent.id !== 'gemini';
  const isUsersAnew =
    file.agent.id === 'opencode' && !inProject(file) && !file.path.includes('/.config/opencode/');
  return !isNamedAnew && !isUsersAnew && keysReadIn(file) !== undefined;
}

export function wasGrantRead({ source, node }: Grant): boolean {
  // Codex's older name for `auto_review` was taken for no value at all.
  if (node.value === 'guardian_subagent') return false;

  const inWorkspaceFile = source.path.endsWith('.code-workspace');
  const path = node.path.slice(inWorkspaceFile ? 1 : 0);
  const key = path.join('.').toLowerCase();
  const isUnder = (pattern: string): boolean =>
    matchesWildcard(pattern, key) || matchesWildcard(`${pattern}.*`, key);
  return !PASSED_OVER.some(isUnder) && keysReadIn(source)?.some(isUnder) === true;
}
