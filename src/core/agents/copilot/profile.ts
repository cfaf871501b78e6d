import { folderFrom, local, managed, project, systemFolder, user } from '../../model/folders.ts';
import type { Profile } from '../../model/profile.ts';
import type { Machine } from '../../model/source.ts';

export const home = (machine: Machine): string => folderFrom(machine, 'COPILOT_HOME', '.copilot');

const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/github-copilot',
    darwin: '/Library/Application Support/GitHubCopilot',
    windows: ['ProgramFiles', 'GitHubCopilot'],
  });

export const files = {
  settings: (machine) => [
    user(`${home(machine)}/settings.json`),
    project('.github/copilot/settings.json'),
    local('.github/copilot/settings.local.json'),
    managed(`${adminFolder(machine)}/managed-settings.json`),
  ],
  state: (machine) => [user(`${home(machine)}/config.json`)],
  approvals: (machine) => [user(`${home(machine)}/permissions-config.json`)],
  servers: (machine) => [user(`${home(machine)}/mcp-config.json`), project('.github/mcp.json')],
  hooks: (machine) => [user(`${home(machine)}/hooks/*.json`), project('.github/hooks/*.json')],
  languageServers: (machine) => [
    user(`${home(machine)}/lsp-config.json`),
    project('.github/lsp.json'),
  ],
  extensions: (machine) => [
    user(`${home(machine)}/extensions/*/extension.mjs`, true),
    project('.github/extensions/*/extension.mjs', true),
  ],
  skills: (machine) => [
    user(`${home(machine)}/skills/*/SKILL.md`, true),
    user(`${machine.home}/.agents/skills/*/SKILL.md`, true),
    project('.github/skills/*/SKILL.md', true),
    project('.agents/skills/*/SKILL.md', true),
  ],
  customAgents: (machine) => [
    user(`${home(machine)}/agents/*.md`, true),
    project('.github/agents/*.md', true),
    project('.github/prompts/*.prompt.md', true),
  ],
} satisfies Profile['files'];

export const profile = {
  id: 'copilot',
  name: 'Copilot CLI',
  programs: ['copilot'],
  promptsOff: ['--allow-all*', '--yolo'],
  promptsOffExample: 'copilot --allow-all -p task',
  installsPlugin: ['plugin install', 'plugin marketplace add'],
  hooksOff: ['--acp', '*"disableAllHooks"*'],
  home,
  files,
  guardedFolders: ['.github/hooks', '.github/extensions', '.copilot/installed-plugins'],
  logins: () => [],
  servers: {
    keys: ['mcpServers', 'servers', 'mcp-servers'],
    configFlag: '--additional-mcp-config',
  },
} as const satisfies Profile;
