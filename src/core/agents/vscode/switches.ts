// The modes and switches in VS Code's settings.
import type { Switch } from '../../model/grant.ts';

export const TERMINAL = 'chat.tools.terminal';

/** A switch of which every value but the first turns prompts off. */
const allOff = (key: string, reason: string, order: Switch['order'] = [false, true]): Switch => ({
  key,
  order,
  unset: order[0] ?? false,
  mode: true,
  loosened: reason,
  dangers: Object.fromEntries(
    order.slice(1).map((value) => [String(value), { risk: 'high', reason, safetyOff: true }]),
  ),
});

export const GLOBAL = allOff(
  'chat.tools.global.autoApprove',
  'Copilot runs every tool without asking',
);
export const LEGACY_GLOBAL = allOff(
  'chat.tools.autoApprove',
  'Copilot runs every tool without asking',
);

export const SWITCHES: Switch[] = [
  allOff('chat.permissions.default', 'New chats skip all prompts, in releases after 1.114', [
    'default',
    'autoApprove',
    'autopilot',
  ]),
  allOff(
    'github.copilot.chat.claudeAgent.allowDangerouslySkipPermissions',
    'The Claude agent can skip all prompts',
  ),
  {
    key: 'claudeCode.initialPermissionMode',
    order: ['plan', 'default', 'acceptEdits', 'auto', 'bypassPermissions'],
    unset: 'default',
    loosened: 'Claude Code starts in a mode that asks less',
    dangers: {
      bypassPermissions: {
        risk: 'high',
        reason: 'Claude Code runs everything without asking',
        safetyOff: true,
      },
    },
  },
  {
    key: 'claudeCode.allowDangerouslySkipPermissions',
    order: [false, true],
    unset: false,
    loosened: "Claude Code's prompts can be turned off",
    risk: 'medium',
  },
  {
    key: `${TERMINAL}.enableAutoApprove`,
    order: [false, true],
    unset: true,
    loosened: 'Terminal rules approve commands again',
  },
  {
    key: `${TERMINAL}.ignoreDefaultAutoApproveRules`,
    order: [false, true],
    unset: false,
    loosened: 'The built-in guards for rm, curl and others are off',
  },
  {
    key: `${TERMINAL}.autoApproveWorkspaceNpmScripts`,
    order: [false, true],
    unset: true,
    loosened: 'Every script in package.json runs without asking',
  },
  {
    key: `${TERMINAL}.blockDetectedFileWrites`,
    order: ['all', 'outsideWorkspace', 'never'],
    unset: 'outsideWorkspace',
    loosened: 'Approved commands can redirect to more files',
    dangers: {
      never: { risk: 'medium', reason: 'An approved command, such as echo, can write to any file' },
    },
  },
  ...['chat.agent.sandbox', 'chat.agent.sandbox.enabled', `${TERMINAL}.sandbox.enabled`].map(
    (key): Switch => ({
      key,
      order: [true, false],
      unset: false,
      mode: true,
      loosened: 'Commands run outside the sandbox',
    }),
  ),
  {
    key: 'chat.mcp.access',
    order: ['none', 'registry', 'all'],
    unset: 'all',
    loosened: 'More MCP servers may run',
    category: 'mcp',
  },
  {
    key: 'chat.useClaudeHooks',
    order: [false, true],
    unset: false,
    loosened: "Copilot runs Claude Code's hooks too",
    category: 'hook',
  },
  {
    key: 'chat.useHooks',
    order: [true, false],
    unset: true,
    loosened: 'No hook runs, so none can stop a call',
    risk: 'medium',
    category: 'hook',
  },
];

export const ELIGIBLE = 'chat.tools.eligibleForAutoApproval';
export const REPLIES: Switch = {
  key: `${TERMINAL}.autoReplyToPrompts`,
  order: [false, true],
  unset: false,
  loosened: "Copilot answers a command's questions by itself",
};

/** Each tool has a switch of its own under `ELIGIBLE`. */
export const eligibilityOf = (tool: string): Switch => ({
  key: `${ELIGIBLE}.${tool}`,
  order: [false, true],
  unset: true,
  loosened: `${tool} can be approved automatically`,
  risk: 'medium',
});
