// The modes, switches and lists in Gemini CLI's settings.
import type { List, Switch } from '../../model/grant.ts';

export const MODE: Switch = {
  key: 'general.defaultApprovalMode',
  order: ['plan', 'default', 'auto_edit', 'yolo'],
  unset: 'default',
  mode: true,
  loosened: 'Gemini CLI starts in a mode that asks less',
  dangers: {
    yolo: { risk: 'high', reason: 'Gemini CLI runs everything without asking', safetyOff: true },
  },
};

const guard = (key: string, loosened: string): Switch => ({
  key,
  order: [true, false],
  unset: false,
  loosened,
  risk: 'medium',
});
export const SANDBOX = guard('tools.sandbox', 'Tools run outside the sandbox');
const NETWORK = 'Sandboxed commands can reach any host';

export const SWITCHES: Switch[] = [
  guard('security.disableYoloMode', 'Prompts can be turned off with --yolo'),
  guard('security.disableAlwaysAllow', 'Saved approvals count again'),
  guard('security.toolSandboxing', 'Tools run outside the sandbox'),
  guard(
    'security.environmentVariableRedaction.enabled',
    'Commands see variables that hold keys and tokens',
  ),
  {
    key: 'security.folderTrust.enabled',
    order: [true, false],
    unset: true,
    loosened: "Every folder's settings and hooks are obeyed",
    dangers: {
      false: {
        risk: 'medium',
        reason: "Gemini CLI obeys any folder's settings and hooks without asking",
        safetyOff: true,
      },
    },
  },
  {
    key: 'security.enablePermanentToolApproval',
    order: [false, true],
    unset: false,
    loosened: 'A prompt can approve a tool for good',
  },
  {
    key: 'mcp.autoAllowInHeadless',
    order: [false, true],
    unset: false,
    loosened: 'Every MCP tool runs unasked in scripts',
    category: 'mcp',
    dangers: { true: { risk: 'medium', reason: 'Every MCP tool runs unasked in scripts' } },
  },
  {
    key: 'tools.sandboxNetworkAccess',
    order: [false, true],
    unset: false,
    loosened: NETWORK,
    category: 'url',
    dangers: { true: { risk: 'medium', reason: NETWORK } },
  },
  {
    key: 'hooksConfig.enabled',
    order: [true, false],
    unset: true,
    loosened: 'No hook runs, so none can stop a call',
    risk: 'medium',
    category: 'hook',
  },
];

/** The settings that hold a command which Gemini CLI runs by itself. */
export const COMMAND_KEYS = ['mcp.serverCommand', 'tools.discoveryCommand', 'tools.callCommand'];

/** The files that list what may not be read, and the switch by which each counts. */
export const IGNORE_FILES = [
  { name: '.gitignore', key: 'context.fileFiltering.respectGitIgnore' },
  { name: '.geminiignore', key: 'context.fileFiltering.respectGeminiIgnore' },
];

export const LISTS: List[] = [
  { key: 'adminPolicyPaths', loosened: "These policies outrank the user's own", risk: 'medium' },
  {
    key: 'hooksConfig.disabled',
    loosened: 'This hook no longer runs',
    risk: 'medium',
    category: 'hook',
  },
  {
    key: 'tools.sandboxAllowedPaths',
    loosened: 'Sandboxed commands can reach this path',
    category: 'file',
  },
];
