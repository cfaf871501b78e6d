import { EDITORS, appData } from '../../model/folders.ts';
import type { Machine } from '../../model/source.ts';

/**
 * An MCP client. By default its files are JSONC, with the servers under `mcpServers`. Its rules for
 * commands are in `permissions.ts`.
 */
export interface Client {
  id: string;
  name: string;
  /** The commands that start it. */
  programs?: string[];
  project?: string[];
  /** Relative to the home folder, or absolute. By default the same as in a project. */
  user?: (machine: Machine) => string[];
  keys?: string[];
  /** The key of a server that lists the tools that run unasked, or that is true for all. */
  approves?: string;
  /** Files that apply only when chosen, in a project or in the home folder. */
  customAgents?: string;
  /** A project's files with hooks, in a form that is not read. */
  unreadHooks?: string[];
  /** Its files in YAML. */
  yaml?: { project: string[]; user: string[] };
}

const extensionFile =
  (path: string) =>
  (machine: Machine): string[] =>
    EDITORS.map((editor) => `${appData(machine)}/${editor}/User/globalStorage/${path}`);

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
    project: ['.windsurf/mcp_config.json', '.windsurf/hooks.json'],
    user: (machine) => [
      '.codeium/windsurf/mcp_config.json',
      '.codeium/windsurf/hooks.json',
      `${appData(machine)}/Windsurf/User/settings.json`,
    ],
  },
  {
    id: 'devin',
    name: 'Devin',
    project: ['.devin/config.json', '.devin/mcp_config.json'],
    user: () => ['.config/devin/config.json', '.config/devin/mcp_config.json'],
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
    user: (machine) => [
      ...extensionFile('saoudrizwan.claude-dev/settings/cline_mcp_settings.json')(machine),
      '.cline/data/settings/cline_mcp_settings.json',
      '.cline/data/globalState.json',
    ],
    approves: 'autoApprove',
  },
  {
    id: 'kilo',
    name: 'Kilo Code',
    project: [
      '.kilocode/mcp.json',
      '.kilo/kilo.json',
      '.kilo/kilo.jsonc',
      'kilo.json',
      'kilo.jsonc',
    ],
    user: (machine) => [
      ...extensionFile('kilocode.kilo-code/settings/mcp_settings.json')(machine),
      '.config/kilo/kilo.json',
      '.config/kilo/kilo.jsonc',
    ],
    keys: ['mcpServers', 'mcp'],
    approves: 'alwaysAllow',
  },
  {
    id: 'kiro',
    name: 'Kiro',
    programs: ['kiro-cli'],
    project: ['.kiro/settings/mcp.json'],
    user: (machine) => ['.kiro/settings/mcp.json', `${appData(machine)}/Kiro/User/settings.json`],
    customAgents: '.kiro/agents/*.json',
    unreadHooks: ['.kiro/hooks/*.kiro.hook', '.kiro/hooks/*.json'],
    yaml: { project: [], user: ['.kiro/settings/permissions.yaml'] },
    approves: 'autoApprove',
  },
  {
    id: 'zed',
    name: 'Zed',
    project: ['.zed/settings.json'],
    keys: ['context_servers'],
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
    project: ['.amp/settings.json', '.amp/settings.jsonc'],
    user: () => ['.config/amp/settings.json', '.config/amp/settings.jsonc'],
    keys: ['amp.mcpServers'],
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
