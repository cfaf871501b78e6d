// The flags and variables by which opencode is given rights at its start.
import type { Switch } from '../../model/grant.ts';
import type { Launcher } from '../../model/launch.ts';
import { jsonOrText, loadsJson, sets, turnsOn } from '../launch-options.ts';
import { action } from './action.ts';
import { readConfig } from './config.ts';
import { profile } from './profile.ts';
import type { Slot } from './slot.ts';

const NEVER_ASKS = 'opencode runs all that no rule refuses, outside the project too';
export const AUTO: Switch = {
  key: '--auto',
  order: [false, true],
  unset: false,
  mode: true,
  loosened: NEVER_ASKS,
  dangers: { true: { risk: 'high', reason: NEVER_ASKS, safetyOff: true } },
};

export const launcher: Launcher<Slot> = {
  programs: profile.programs,
  housekeeping:
    /^(agent|auth|completion|db|debug|export|github|import|mcp|models|plug(in)?|providers|session|stats|uninstall|upgrade)$/,
  variables: [
    loadsJson(['OPENCODE_CONFIG_CONTENT'], 'settings', readConfig),
    {
      ...loadsJson(['OPENCODE_PERMISSION'], 'rules', readConfig),
      items: (value) => [value.startsWith('$') ? value : { permission: jsonOrText(value) }],
    },
  ],
  actions: [action],
  flags: [
    turnsOn(['--pure'], 'No plugin is loaded, so none can stop a call'),
    ...profile.promptsOff.map((flag) => sets<Slot>([flag], AUTO)),
  ],
};
