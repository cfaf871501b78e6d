import { jsonc, strictJson } from '../../formats/index.ts';
import { ALL_ACTIONS, type Agent } from '../../model/agent.ts';
import type { SourceKind } from '../../model/source.ts';
import { readHooks } from '../hooks.ts';
import { readServers } from '../servers.ts';
import { otherFiles } from '../unknown-files.ts';
import { compile } from './decide.ts';
import { extensions } from './extensions.ts';
import { launcher } from './flags.ts';
import { languageServers, plugins } from './plugins.ts';
import { files, profile } from './profile.ts';
import { type CopilotRule, readApprovals, readSettings, readState } from './read.ts';
import { customAgents, skills } from './skills.ts';
import { writer } from './write.ts';

const kinds: SourceKind<CopilotRule>[] = [
  {
    format: jsonc,
    onFault: 'dropped',
    locations: files.settings,
    read: readSettings,
  },
  {
    format: jsonc,
    onFault: 'dropped',
    locations: files.state,
    read: readState,
  },
  {
    format: strictJson,
    onFault: 'dropped',
    locations: files.approvals,
    read: readApprovals,
  },
  {
    format: jsonc,
    onFault: 'dropped',
    locations: files.servers,
    read: (root, reading) => readServers(root.get('mcpServers') ?? root.get('servers'), reading),
  },
  {
    format: jsonc,
    onFault: 'dropped',
    sharedWith: ['vscode'],
    locations: files.hooks,
    read: (root, reading) => readHooks(root.get('hooks'), reading),
  },
  languageServers,
  extensions,
  skills,
  customAgents,
  otherFiles(['.github/copilot/*.json'], jsonc),
];

export const copilot: Agent<CopilotRule> = {
  id: profile.id,
  name: profile.name,
  version: '1.0.102',
  actions: ALL_ACTIONS,
  additive: true,
  kinds,
  plugins,
  compile,
  launcher,
  writer,
};
