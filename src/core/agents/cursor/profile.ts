import { unique } from '../../base/collections.ts';
import {
  appData,
  folderFrom,
  isCursorFolder,
  managed,
  project,
  systemFolder,
  user,
} from '../../model/folders.ts';
import type { Profile, Whereabouts } from '../../model/profile.ts';
import { type Machine, WEIGHTS } from '../../model/source.ts';

export const home = ({ home }: Machine): string => `${home}/.cursor`;

/** Two variables move the settings of the CLI, and nothing else. */
function cliFolder(machine: Machine): string {
  const follows = machine.platform === 'linux' && machine.env.XDG_CONFIG_HOME;
  const usual = follows ? `${appData(machine)}/cursor` : '.cursor';
  return folderFrom(machine, 'CURSOR_CONFIG_DIR', usual);
}

const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/cursor',
    darwin: '/Library/Application Support/Cursor',
    windows: ['ProgramData', 'Cursor'],
  });

function database(machine: Machine): string {
  const { editorFolder = '' } = machine;
  const folder = isCursorFolder(editorFolder, machine)
    ? editorFolder
    : `${appData(machine)}/Cursor/User`;
  return `${folder}/globalStorage/state.vscdb`;
}

const inBothScopes =
  (name: string): Whereabouts =>
  (machine) => [project(`.cursor/${name}`), user(`${home(machine)}/${name}`)];

export const files = {
  servers: inBothScopes('mcp.json'),
  cli: (machine) => [
    project('.cursor/cli.json'),
    // Where the variables are set for us alone, the usual file is the one that counts.
    ...unique([cliFolder(machine), home(machine)]).map((folder, index) =>
      user(`${folder}/cli-config.json`, index > 0),
    ),
  ],
  permissions: inBothScopes('permissions.json'),
  sandbox: inBothScopes('sandbox.json'),
  hooks: (machine) => [
    ...inBothScopes('hooks.json')(machine),
    managed(`${adminFolder(machine)}/hooks.json`),
  ],
  state: (machine) => [{ ...user(database(machine)), weight: WEIGHTS.user - 1 }],
} satisfies Profile['files'];

export const profile = {
  id: 'cursor',
  name: 'Cursor',
  programs: ['cursor', 'cursor-agent'],
  // A lone --force is also a flag of the editor's --install-extension.
  promptsOff: ['--yolo', '-p --force', '--force -p', '-p -f', '-f -p', '--print --force'],
  promptsOffExample: 'cursor-agent --yolo -p task',
  installsPlugin: ['--install-extension'],
  hooksOff: [],
  // Having the editor does not show that its agent is in use.
  home: undefined,
  files,
  guardedFolders: ['.cursor/hooks'],
  logins: (machine) => [database(machine)],
  servers: { keys: ['mcpServers'] },
} as const satisfies Profile;
