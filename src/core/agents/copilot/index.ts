import { jsonc, strictJson } from '../../formats/index.ts';
import { ALL_ACTIONS, type Agent } from '../../model/agent.ts';
import { folderFrom, local, managed, project, systemFolder, user } from '../../model/folders.ts';
import { readServers } from '../../model/server.ts';
import type { Machine, SourceKind } from '../../model/source.ts';
import { readHooks } from '../hooks.ts';
import { compile } from './decide.ts';
import { type CopilotRule, readApprovals, readSettings, readState } from './read.ts';

const inHome = (machine: Machine, path: string): string =>
  `${folderFrom(machine, 'COPILOT_HOME', '.copilot')}/${path}`;
const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/github-copilot',
    darwin: '/Library/Application Support/GitHubCopilot',
    windows: ['ProgramFiles', 'GitHubCopilot'],
  });

const kinds: SourceKind<CopilotRule>[] = [
  {
    format: jsonc,
    onFault: 'dropped',
    locations: (machine) => [
      user(inHome(machine, 'settings.json')),
      project('.github/copilot/settings.json'),
      local('.github/copilot/settings.local.json'),
      managed(`${adminFolder(machine)}/managed-settings.json`),
    ],
    read: readSettings,
  },
  {
    format: jsonc,
    onFault: 'dropped',
    locations: (machine) => [user(inHome(machine, 'config.json'))],
    read: readState,
  },
  {
    format: strictJson,
    onFault: 'dropped',
    locations: (machine) => [user(inHome(machine, 'permissions-config.json'))],
    read: readApprovals,
  },
  {
    format: jsonc,
    onFault: 'dropped',
    locations: (machine) => [user(inHome(machine, 'mcp-config.json')), project('.github/mcp.json')],
    read: (root, reading) => readServers(root.get('mcpServers') ?? root.get('servers'), reading),
  },
  {
    format: jsonc,
    onFault: 'dropped',
    sharedWith: ['vscode'],
    locations: (machine) => [
      user(inHome(machine, 'hooks/*.json')),
      project('.github/hooks/*.json'),
    ],
    read: (root, reading) => readHooks(root.get('hooks'), reading),
  },
];

export const copilot: Agent<CopilotRule> = {
  id: 'copilot',
  name: 'Copilot CLI',
  version: '1.0.102',
  actions: ALL_ACTIONS,
  additive: true,
  kinds,
  compile,
};
