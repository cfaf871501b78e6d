import { database, jsonc } from '../../formats/index.ts';
import type { Action } from '../../model/action.ts';
import { ALL_ACTIONS, type Agent, type Guard } from '../../model/agent.ts';
import type { Source, SourceKind } from '../../model/source.ts';
import { toolTarget } from '../../model/targets.ts';
import { editorGuests } from '../clients/index.ts';
import { stemOf } from '../guard-stem.ts';
import { readServers } from '../servers.ts';
import { launcher } from './container.ts';
import { compile } from './decide.ts';
import { files, profile } from './profile.ts';
import { type VscodeRule, readSettings } from './settings.ts';
import { slips } from './slips.ts';
import { readState } from './state.ts';
import { readTasks, tasksKind } from './tasks.ts';
import { writer } from './write.ts';

const settings: SourceKind<VscodeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: files.settings,
  guests: editorGuests,
  read: readSettings,
};

const workspaceFile: SourceKind<VscodeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: files.workspace,
  guests: editorGuests,
  read(root, reading) {
    const table = root.get('settings');
    if (table) readSettings(table, reading);
    readTasks(root.get('tasks'), reading);
  },
};

const servers: SourceKind<VscodeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: files.servers,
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

export const stateKind: SourceKind<VscodeRule> = {
  format: database,
  onFault: 'tolerated',
  locations: files.state,
  read: readState,
};

/** VS Code cannot refuse a command, but `false` makes it ask. */
function guardsFor(action: Action, { path, grants }: Source): Guard[] {
  const table = grants.find(
    ({ role, category, guest }) => role === 'rule' && category === 'terminal' && !guest,
  )?.node.parent;
  if (action.kind !== 'shell' || !table || path.endsWith('.vscdb')) return [];
  const key = keyFor(stemOf(action.command));
  return [{ path, keys: [...table.path, key], value: false, shown: `"${key}": false` }];
}

/** A long option can stand anywhere among the arguments, which takes a regex. */
function keyFor(stem: readonly string[]): string {
  const plain = stem.join(' ');
  const last = stem.at(-1) ?? '';
  if (!last.startsWith('--') || !/^[\w -]+$/.test(plain)) return plain;
  return `/^${stem.slice(0, -1).join(' ')}\\b.*\\s${last}/`;
}

function skips(source: Source, sources: readonly Source[]): string | undefined {
  const isFolderSettings = source.kind === settings && source.scope === 'project';
  if (!isFolderSettings || !sources.some(({ kind }) => kind === workspaceFile)) return undefined;
  return "a workspace file takes the place of its folders' settings";
}

export const vscode: Agent<VscodeRule> = {
  id: profile.id,
  name: profile.name,
  version: '1.114',
  actions: ALL_ACTIONS,
  kinds: [settings, workspaceFile, servers, tasksKind, stateKind],
  skips,
  compile,
  launcher,
  writer,
  slips,
  guardsFor,
};
