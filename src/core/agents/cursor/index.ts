import { database, jsonc, strictJson } from '../../formats/index.ts';
import { ALL_ACTIONS, type Agent } from '../../model/agent.ts';
import type { SourceKind } from '../../model/source.ts';
import { readClientServers } from '../clients/read.ts';
import type { ClientRule } from '../clients/rulebook.ts';
import { readHooks } from '../hooks.ts';
import { otherFiles, unparsedFiles } from '../unknown-files.ts';
import { compile } from './decide.ts';
import { launcher } from './flags.ts';
import { files, profile } from './profile.ts';
import { readCli, readPermissions, readSandbox, readState } from './read.ts';
import { excerpt } from './state.ts';
import { writer } from './write.ts';

// What Cursor does with a broken file is not documented, so all that it holds is audited.
const kinds: SourceKind<ClientRule>[] = [
  {
    format: jsonc,
    onFault: 'tolerated',
    locations: files.servers,
    read: (root, reading) => readClientServers(root.get('mcpServers'), reading),
  },
  { format: strictJson, onFault: 'tolerated', locations: files.cli, read: readCli },
  { format: jsonc, onFault: 'tolerated', locations: files.permissions, read: readPermissions },
  { format: jsonc, onFault: 'tolerated', locations: files.sandbox, read: readSandbox },
  {
    format: jsonc,
    onFault: 'tolerated',
    locations: files.hooks,
    read: (root, reading) => readHooks(root.get('hooks'), reading),
  },
  { format: database, onFault: 'tolerated', locations: files.state, excerpt, read: readState },
  unparsedFiles(
    ['.cursor/worktrees.json', '.cursor/environment.json'],
    'Cursor runs its commands to set up a worktree or a cloud agent',
  ),
  unparsedFiles(
    ['.cursor-plugin/plugin.json'],
    'a plugin for Cursor can bring hooks and servers, which Grantwatch does not read',
  ),
  otherFiles(['.cursor/*.json'], jsonc),
];

export const cursor: Agent<ClientRule> = {
  id: profile.id,
  name: profile.name,
  unmeasured: "going by Cursor's documentation",
  actions: ALL_ACTIONS,
  kinds,
  compile,
  launcher,
  writer,
};
