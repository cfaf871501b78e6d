import { database, jsonc } from '../../formats/index.ts';
import type { Action } from '../../model/action.ts';
import { ALL_ACTIONS, type Agent, type Guard } from '../../model/agent.ts';
import { EDITORS, appData, project, user } from '../../model/folders.ts';
import { readServers } from '../../model/server.ts';
import type { Location, Machine, Source, SourceKind } from '../../model/source.ts';
import { toolTarget } from '../../model/targets.ts';
import { stemOf } from '../guard-stem.ts';
import { compile } from './decide.ts';
import { type VscodeRule, readSettings } from './settings.ts';
import { slips } from './slips.ts';
import { readState } from './state.ts';

/** The `User` folder of each editor. The first is the one that decisions are predicted for. */
export function userFolders(machine: Machine): string[] {
  return [
    ...new Set([
      ...(machine.editorFolder ? [machine.editorFolder] : []),
      ...EDITORS.map((name) => `${appData(machine)}/${name}/User`),
    ]),
  ];
}

const inProfiles = (machine: Machine, path: string): Location[] =>
  userFolders(machine).flatMap((folder, index) => [
    user(`${folder}/${path}`, index > 0),
    { ...user(`${folder}/profiles/*/${path}`, true), weight: 11 },
  ]);

const settings: SourceKind<VscodeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: (machine) => [
    ...inProfiles(machine, 'settings.json'),
    { ...user(`${machine.home}/.vscode-server/data/Machine/settings.json`), weight: 12 },
    project('.vscode/settings.json'),
  ],
  read: readSettings,
};

const workspaceFile: SourceKind<VscodeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: () => [{ ...project('*.code-workspace', true), weight: 21 }],
  read(root, reading) {
    const table = root.get('settings');
    if (table) readSettings(table, reading);
  },
};

const servers: SourceKind<VscodeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: (machine) => [
    ...inProfiles(machine, 'mcp.json'),
    user(`${machine.home}/.vscode-server/data/User/mcp.json`),
    project('.vscode/mcp.json'),
  ],
  read(root, reading) {
    readServers(root.get('servers') ?? root.get('mcpServers'), reading, (node, own, server) => {
      const sandboxed = node.get('sandboxEnabled');
      if (sandboxed?.value === true) {
        own.rule(sandboxed, 'allow', {
          key: 'sandboxEnabled',
          text: `${server}: sandboxEnabled`,
          targets: [toolTarget(server)],
          rule: { type: 'server', server, sandboxed: true },
        });
      }
    });
  },
};

/** The workspace layer adds the databases of workspaces, which cannot be found by their path alone. */
export const stateKind: SourceKind<VscodeRule> = {
  format: database,
  onFault: 'tolerated',
  locations: (machine) => inProfiles(machine, 'globalStorage/state.vscdb'),
  read: readState,
};

/** VS Code cannot refuse a command, but `false` makes it ask. */
function guardsFor(action: Action, { path, grants }: Source): Guard[] {
  const table = grants.find(({ role, category }) => role === 'rule' && category === 'terminal')
    ?.node.parent;
  if (action.kind !== 'shell' || !table || path.endsWith('.vscdb')) return [];
  const stem = stemOf(action.command);
  const plain = stem.join(' ');
  // A long option can stand anywhere among the arguments.
  const key =
    stem.at(-1)?.startsWith('--') && /^[\w -]+$/.test(plain)
      ? `/^${stem.slice(0, -1).join(' ')}\\b.*\\s${stem.at(-1)}/`
      : plain;
  return [{ path, keys: [...table.path, key], value: false, shown: `"${key}": false` }];
}

export const vscode: Agent<VscodeRule> = {
  id: 'vscode',
  name: 'VS Code Copilot',
  version: '1.114',
  actions: ALL_ACTIONS,
  kinds: [settings, workspaceFile, servers, stateKind],
  skips: (source, sources) =>
    source.kind === settings &&
    source.scope === 'project' &&
    sources.some(({ kind }) => kind === workspaceFile)
      ? "a workspace file takes the place of its folders' settings"
      : undefined,
  compile,
  slips,
  guardsFor,
};
