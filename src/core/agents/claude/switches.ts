// The settings of Claude Code that have a few values.
import type { Switch } from '../../model/grant.ts';

export const MODE: Switch = {
  key: 'permissions.defaultMode',
  order: ['dontAsk', 'plan', 'default', 'acceptEdits', 'auto', 'bypassPermissions'],
  unset: 'auto',
  mode: true,
  loosened: 'Claude Code starts in a mode that asks less',
  dangers: {
    bypassPermissions: {
      risk: 'high',
      reason: 'Claude Code runs everything without asking',
      safetyOff: true,
    },
  },
};

const guard = (key: string, loosened: string, on: true | 'disable' = true): Switch => ({
  key,
  order: [on, false],
  unset: false,
  loosened,
  risk: 'medium',
});
const loosens = (key: string, loosened: string, danger?: 'medium' | 'high'): Switch => ({
  key,
  order: [false, true],
  unset: false,
  loosened,
  risk: danger,
  dangers: danger && { true: { risk: danger, reason: loosened } },
});

const NO_HOOKS = 'No hook runs, so none can stop a call';

export const NO_AUTO_MODE = guard(
  'permissions.disableAutoMode',
  'A classifier can approve in place of a person',
  'disable',
);

export const SWITCHES: Switch[] = [
  guard(
    'permissions.disableBypassPermissionsMode',
    'Prompts can be turned off with a flag',
    'disable',
  ),
  NO_AUTO_MODE,
  guard('permissions.blockReadsOutsideWorkingDirectories', 'Files outside the project can be read'),
  guard(
    'permissions.blockWritesOutsideWorkingDirectories',
    'Files outside the project can be written',
  ),
  ...['PermissionRules', 'Hooks', 'McpServers'].map((what) =>
    guard(`allowManaged${what}Only`, "Others than the administrator's count"),
  ),
  { ...guard('sandbox.enabled', 'Commands run outside the sandbox'), mode: true },
  guard('sandbox.failIfUnavailable', 'Commands run unsandboxed where the sandbox cannot start'),
  {
    key: 'sandbox.autoAllowBashIfSandboxed',
    order: [false, true],
    unset: true,
    loosened: 'Sandboxed commands run without asking',
  },
  {
    key: 'sandbox.allowUnsandboxedCommands',
    order: [false, true],
    unset: true,
    loosened: 'A command can ask to leave the sandbox',
  },
  loosens('sandbox.enableWeakerNestedSandbox', 'The sandbox is weaker'),
  loosens('sandbox.enableWeakerNetworkIsolation', 'The sandbox is weaker'),
  loosens('sandbox.filesystem.disabled', 'The sandbox no longer protects files', 'medium'),
  loosens(
    'sandbox.network.allowAllUnixSockets',
    'Sandboxed commands can reach any local service, such as Docker',
    'medium',
  ),
  loosens('sandbox.network.allowLocalBinding', 'Sandboxed commands can listen on local ports'),
  loosens('skipDangerousModePermissionPrompt', 'Turning prompts off needs no confirmation'),
  {
    ...loosens(
      'enableAllProjectMcpServers',
      'Starts any MCP server that a commit adds to .mcp.json, without asking',
      'medium',
    ),
    category: 'mcp',
  },
  {
    ...loosens('disableAllHooks', NO_HOOKS),
    risk: 'medium',
    category: 'hook',
  },
];

/** For a variable in `env` that switches hooks off. */
export const hooksOffBy = (name: string): Switch => ({
  ...loosens(`env.${name}`, NO_HOOKS, 'medium'),
  dangers: { true: { risk: 'medium', reason: NO_HOOKS, safetyOff: true } },
  category: 'hook',
});

export const DENY_INSTEAD = guard(
  'permissions.denyInsteadOfPrompting',
  'What was refused can now be approved',
);

export const AUTO_IN_PLAN: Switch = {
  key: 'useAutoModeDuringPlan',
  order: [false, true],
  unset: true,
  loosened: 'A classifier approves commands in plan mode',
};
