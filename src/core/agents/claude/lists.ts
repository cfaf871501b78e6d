// The settings of Claude Code that are lists, other than its rules.
import type { List } from '../../model/grant.ts';
import { ANY_HOST, VITAL_PATH } from '../key-table.ts';

export const LISTS: List[] = [
  {
    key: 'enabledMcpjsonServers',
    coveredBy: 'enableAllProjectMcpServers',
    loosened: 'This server starts without asking',
    category: 'mcp',
  },
  {
    key: 'disabledMcpjsonServers',
    guards: true,
    loosened: 'This server can start',
    category: 'mcp',
  },
  {
    key: 'sandbox.excludedCommands',
    loosened: 'This command runs outside the sandbox',
    risk: 'medium',
  },
  {
    key: 'sandbox.filesystem.allowWrite',
    alarming: VITAL_PATH,
    loosened: 'Sandboxed commands can write here',
  },
  { key: 'sandbox.filesystem.allowRead', loosened: 'Sandboxed commands can read here' },
  {
    key: 'sandbox.network.allowedDomains',
    alarming: ANY_HOST,
    loosened: 'Sandboxed commands can reach this host',
  },
  {
    key: 'sandbox.network.allowUnixSockets',
    alarming: /docker\.sock$/,
    loosened: 'Sandboxed commands can reach this service',
    risk: 'medium',
  },
  {
    key: 'sandbox.filesystem.denyRead',
    guards: true,
    loosened: 'Sandboxed commands can read here',
  },
  {
    key: 'sandbox.filesystem.denyWrite',
    guards: true,
    loosened: 'Sandboxed commands can write here',
  },
  {
    key: 'sandbox.network.deniedDomains',
    guards: true,
    loosened: 'Sandboxed commands can reach this host',
  },
  { key: 'autoMode.allow', loosened: 'The classifier is told to approve this' },
  {
    key: 'autoMode.soft_deny',
    guards: true,
    loosened: 'The classifier is no longer told to refuse this',
  },
];

export const PLUGINS: List = {
  key: 'enabledPlugins',
  loosened: 'The hooks and servers of this plugin start by themselves',
  category: 'hook',
};
export const DENIED_SERVERS: List = {
  key: 'deniedMcpServers',
  guards: true,
  loosened: 'This server can start',
  category: 'mcp',
};
