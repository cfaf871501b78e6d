import { join } from '../../base/paths.ts';
import { folderFrom, managed, project, systemFolder, user } from '../../model/folders.ts';
import type { Profile } from '../../model/profile.ts';
import type { Machine } from '../../model/source.ts';

/** The variable stands for the home folder, not for `.gemini`. */
export const home = (machine: Machine): string =>
  join(folderFrom(machine, 'GEMINI_CLI_HOME', '.'), '.gemini');

export const trustFile = (machine: Machine): string =>
  folderFrom(machine, 'GEMINI_CLI_TRUSTED_FOLDERS_PATH', `${home(machine)}/trustedFolders.json`);

const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/gemini-cli',
    darwin: '/Library/Application Support/GeminiCli',
    windows: ['ProgramData', 'gemini-cli'],
  });

export const files = {
  settings: (machine) => [
    managed(`${adminFolder(machine)}/system-defaults.json`, 0),
    user(`${home(machine)}/settings.json`),
    project('.gemini/settings.json'),
    managed(`${adminFolder(machine)}/settings.json`),
  ],
  policies: (machine) => [
    user(`${home(machine)}/policies/*.toml`),
    project('.gemini/policies/*.toml'),
    managed(`${adminFolder(machine)}/policies/*.toml`),
  ],
  subagents: (machine) => [
    project('.gemini/agents/*.md', true),
    user(`${home(machine)}/agents/*.md`, true),
  ],
  ignored: () => [project('.geminiignore')],
  trust: (machine) => [user(trustFile(machine))],
} satisfies Profile['files'];

export const profile = {
  id: 'gemini',
  name: 'Gemini CLI',
  programs: ['gemini', 'gemini-cli'],
  promptsOff: ['--yolo', '-y', '--approval-mode yolo', '--approvalMode yolo'],
  promptsOffExample: 'gemini --yolo -p task',
  installsPlugin: [
    'extensions install',
    'extensions link',
    'extension install',
    'extension link',
    'skills install',
  ],
  hooksOff: ['--acp', 'hooks disable', 'hooks disable-all'],
  home,
  files,
  guardedFolders: ['.gemini/policies', '.gemini/extensions'],
  logins: (machine) => [`${home(machine)}/oauth_creds.json`],
  servers: { keys: ['mcpServers', 'mcp'], takesScopeLast: true },
} as const satisfies Profile;
