import { EDITORS, appData } from '../../model/folders.ts';
import type { Switch } from '../../model/grant.ts';
import type { Machine } from '../../model/source.ts';

/** An MCP client. By default its files are JSONC, with the servers under `mcpServers`. */
export interface Client {
  id: string;
  name: string;
  /** The commands that start it. */
  programs?: string[];
  project?: string[];
  /** Relative to the home folder, or absolute. By default the same as in a project. */
  user?: (machine: Machine) => string[];
  key?: string;
  /** The key of a server that lists the tools that run unasked, or that is true for all. */
  approves?: string;
  switches?: Switch[];
  /** Its files in YAML. */
  yaml?: { project: string[]; user: string[] };
}

const extensionFile =
  (path: string) =>
  (machine: Machine): string[] =>
    EDITORS.map((editor) => `${appData(machine)}/${editor}/User/globalStorage/${path}`);
const promptsOff = (key: string, name: string): Switch => {
  const reason = `${name} runs every tool without asking`;
  return {
    key,
    order: [false, true],
    unset: false,
    mode: true,
    loosened: reason,
    dangers: { true: { risk: 'high', reason, safetyOff: true } },
  };
};

export const CLIENTS: Client[] = [
  {
    id: 'claude-desktop',
    name: 'Claude Desktop',
    project: ['claude_desktop_config.json'],
    user: (machine) => [`${appData(machine)}/Claude/claude_desktop_config.json`],
  },
  {
    id: 'windsurf',
    name: 'Windsurf',
    project: ['.windsurf/mcp_config.json'],
    user: () => ['.codeium/windsurf/mcp_config.json'],
  },
  {
    id: 'roo',
    name: 'Roo Code',
    project: ['.roo/mcp.json'],
    user: extensionFile('rooveterinaryinc.roo-cline/settings/mcp_settings.json'),
    approves: 'alwaysAllow',
  },
  {
    id: 'cline',
    name: 'Cline',
    user: extensionFile('saoudrizwan.claude-dev/settings/cline_mcp_settings.json'),
    approves: 'autoApprove',
  },
  {
    id: 'kiro',
    name: 'Kiro',
    programs: ['kiro-cli'],
    project: ['.kiro/settings/mcp.json'],
    approves: 'autoApprove',
  },
  {
    id: 'zed',
    name: 'Zed',
    project: ['.zed/settings.json'],
    key: 'context_servers',
    switches: [promptsOff('agent.always_allow_tool_actions', 'Zed')],
    user: (machine) => [
      machine.platform === 'win32'
        ? `${appData(machine)}/Zed/settings.json`
        : '.config/zed/settings.json',
    ],
  },
  {
    id: 'amazonq',
    name: 'Amazon Q',
    programs: ['q'],
    project: ['.amazonq/mcp.json'],
    user: () => ['.aws/amazonq/mcp.json'],
  },
  { id: 'junie', name: 'Junie', project: ['.junie/mcp/mcp.json'] },
  { id: 'factory', name: 'Factory', programs: ['droid'], project: ['.factory/mcp.json'] },
  {
    id: 'qwen',
    name: 'Qwen Code',
    programs: ['qwen'],
    project: ['.qwen/settings.json'],
    approves: 'trust',
  },
  {
    id: 'amp',
    name: 'Amp',
    programs: ['amp'],
    project: ['.amp/settings.json'],
    user: () => ['.config/amp/settings.json'],
    key: 'amp.mcpServers',
  },
  {
    id: 'continue',
    name: 'Continue',
    project: ['.continue/mcpServers/*.json'],
    yaml: {
      project: ['.continue/mcpServers/*.yaml', '.continue/mcpServers/*.yml'],
      user: ['.continue/config.yaml', '.continue/mcpServers/*.yaml'],
    },
  },
];
