// What a dev container's `customizations.vscode` sets. Its settings become the machine's.
import type { Launcher } from '../../model/launch.ts';
import { readServers } from '../servers.ts';
import { type VscodeRule, readSettings } from './settings.ts';

export const launcher: Launcher<VscodeRule> = {
  programs: [],
  variables: [],
  actions: [],
  flags: [
    { names: ['settings'], read: readSettings },
    { names: ['mcp'], read: (item, reading) => readServers(item.get('servers'), reading) },
  ],
};
