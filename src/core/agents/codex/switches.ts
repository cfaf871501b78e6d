// The settings of Codex that have a few values, or are lists.
import type { List, Switch } from '../../model/grant.ts';
import { HOOK_SWITCHES } from './profile.ts';

export const SANDBOX: Switch = {
  key: 'sandbox_mode',
  order: ['read-only', 'workspace-write', 'danger-full-access'],
  unset: 'workspace-write',
  mode: true,
  loosened: 'Commands can change more without asking',
  dangers: {
    'danger-full-access': {
      risk: 'high',
      reason: 'Codex runs commands with no sandbox',
      safetyOff: true,
    },
  },
};

export const APPROVAL: Switch = {
  key: 'approval_policy',
  order: ['untrusted', 'on-request', 'granular', 'never'],
  unset: 'on-request',
  mode: true,
  loosened: 'Codex asks a person less often',
  dangers: {
    never: {
      risk: 'low',
      reason:
        'Codex never asks: what would need a person is refused, and only the sandbox limits the rest',
      safetyOff: true,
    },
  },
};

const NETWORK = 'Sandboxed commands can reach any host without asking';
export const network = (key: string): Switch => ({
  key,
  order: [false, true],
  unset: false,
  loosened: NETWORK,
  opens: { kind: 'fetch', url: 'https://example.com/' },
  category: 'url',
  dangers: { true: { risk: 'medium', reason: NETWORK } },
});

export const REVIEWER: Switch = {
  key: 'approvals_reviewer',
  order: ['user', 'auto_review'],
  unset: 'user',
  loosened: 'A model answers the prompts',
  dangers: {
    auto_review: {
      risk: 'medium',
      reason: 'A model, not a person, approves leaving the sandbox',
      safetyOff: true,
    },
  },
};

export const SWITCHES: Switch[] = [
  network('sandbox_workspace_write.network_access'),
  {
    key: 'sandbox_workspace_write.exclude_slash_tmp',
    order: [true, false],
    unset: false,
    loosened: 'Commands can write to /tmp',
  },
  {
    key: 'sandbox_workspace_write.exclude_tmpdir_env_var',
    order: [true, false],
    unset: false,
    loosened: 'Commands can write to $TMPDIR',
  },
  {
    key: 'web_search',
    order: ['disabled', 'cached', 'indexed', 'live'],
    unset: 'cached',
    loosened: 'Web search reaches further',
    category: 'url',
  },
  ...HOOK_SWITCHES.map((key): Switch => ({
    key,
    order: [true, false],
    unset: true,
    loosened: 'No hook runs, so none can stop a call',
    risk: 'medium',
    category: 'hook',
  })),
  {
    key: 'shell_environment_policy.inherit',
    order: ['none', 'core', 'all'],
    unset: 'all',
    loosened: 'Commands see more environment variables',
  },
  {
    key: 'shell_environment_policy.ignore_default_excludes',
    order: [false, true],
    unset: true,
    loosened: 'Commands see variables that hold keys and tokens',
  },
];

export const LISTS: List[] = [
  {
    key: 'shell_environment_policy.exclude',
    guards: true,
    loosened: 'Commands see these variables',
  },
];
export const TRUST: List = {
  key: 'projects.trusted',
  loosened: "Codex obeys this project's own config, rules and hooks",
};
export const DISTRUST: List = {
  key: 'projects.untrusted',
  guards: true,
  loosened: 'Codex runs commands in this project without asking',
};
/** The built-in permission profiles, and the sandbox mode that each stands for. */
const PRESETS = new Map([
  [':read-only', 'read-only'],
  [':workspace', 'workspace-write'],
  [':danger-full-access', 'danger-full-access'],
]);
export const presetMode = (name: string): string | undefined => PRESETS.get(name);
