import { project, user } from '../../model/folders.ts';
import type { Profile } from '../../model/profile.ts';
import type { Machine } from '../../model/source.ts';

const home = (machine: Machine): string => `${machine.home}/.config/opencode`;

export const files = {
  config: (machine) => [
    project('opencode.json'),
    project('opencode.jsonc'),
    user(`${home(machine)}/opencode.json`),
    user(`${home(machine)}/opencode.jsonc`),
  ],
} satisfies Profile['files'];

export const profile = {
  id: 'opencode',
  name: 'opencode',
  programs: ['opencode'],
  promptsOff: [],
  promptsOffExample: undefined,
  installsPlugin: [],
  hooksOff: [],
  home,
  files,
  guardedFolders: [],
  logins: () => [],
  servers: { keys: ['mcp'] },
} as const satisfies Profile;
