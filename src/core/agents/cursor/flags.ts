// The flags by which Cursor's CLI is given rights at its start, going by its documentation.
import type { Launcher } from '../../model/launch.ts';
import type { ClientRule } from '../clients/rulebook.ts';
import { chooses, sets, turnsOn } from '../launch-options.ts';
import { CLI_MODE, CLI_SANDBOX } from './switches.ts';

export const launcher: Launcher<ClientRule> = {
  // `cursor` opens the editor, and `agent` is the name of too many other programs.
  programs: ['cursor-agent'],
  housekeeping: /^(about|create-chat|login|logout|ls|mcp|models|status|update|whoami)$/,
  variables: [],
  actions: [],
  flags: [
    turnsOn(['--trust'], 'Cursor trusts the folder without asking'),
    turnsOn(['--approve-mcps'], 'Every MCP server starts without asking'),
    chooses(['--sandbox'], CLI_SANDBOX),
    sets(['--force', '-f'], CLI_MODE, 'unrestricted'),
    sets(['--yolo'], CLI_MODE, 'unrestricted'),
  ],
};
