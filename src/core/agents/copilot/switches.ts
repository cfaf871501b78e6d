// The settings of Copilot CLI that have a few values, or are lists.
import type { List, Switch } from '../../model/grant.ts';

export const MODE: Switch = {
  key: 'defaultPermissionMode',
  order: ['manual', 'assisted', 'allow-all'],
  unset: 'manual',
  mode: true,
  loosened: 'Copilot CLI starts in a mode that asks less',
  dangers: {
    assisted: { risk: 'medium', reason: 'A model, not a person, approves calls', safetyOff: true },
    'allow-all': {
      risk: 'high',
      reason: 'Copilot CLI runs everything without asking',
      safetyOff: true,
    },
  },
};

export const SWITCHES: Switch[] = [
  {
    key: 'permissions.disableBypassPermissionsMode',
    order: ['disable', false],
    unset: false,
    loosened: 'Prompts can be turned off',
    risk: 'medium',
  },
  {
    key: 'sandbox.enabled',
    order: [true, false],
    unset: false,
    loosened: 'Commands run outside the sandbox',
    risk: 'medium',
  },
  {
    key: 'disableAllHooks',
    order: [false, true],
    unset: false,
    loosened: 'No hook runs, so none can stop a call',
    risk: 'medium',
    category: 'hook',
  },
];

export const MANAGED_LISTS: List[] = [
  { key: 'permissions.allow', loosened: 'This runs without asking' },
  { key: 'permissions.ask', guards: true, loosened: 'This no longer has to ask', risk: 'medium' },
  { key: 'permissions.deny', guards: true, loosened: 'This is no longer refused', risk: 'medium' },
];
export const PLUGINS: List = {
  key: 'enabledPlugins',
  loosened: 'The hooks and servers of this plugin start by themselves',
  category: 'hook',
};
export const TRUSTED: List = {
  key: 'trustedFolders',
  loosened: "This folder's hooks and servers start without asking",
};
