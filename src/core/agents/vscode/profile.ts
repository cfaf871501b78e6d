import { unique } from '../../base/collections.ts';
import { EDITORS, appData, isCursorFolder, project, user } from '../../model/folders.ts';
import type { Profile } from '../../model/profile.ts';
import type { Location, Machine } from '../../model/source.ts';

/** The `User` folder of each editor. The first is the one that decisions are predicted for. */
export function userFolders(machine: Machine): string[] {
  const data = appData(machine);
  const usual = EDITORS.map((name) => `${data}/${name}/User`);
  return machine.editorFolder ? unique([machine.editorFolder, ...usual]) : usual;
}

/** Those whose databases can hold Copilot's approvals. Cursor's must never be copied. */
export const stateFolders = (machine: Machine): string[] =>
  userFolders(machine).filter((folder) => !isCursorFolder(folder, machine));

const inProfiles = (folders: readonly string[], path: string): Location[] =>
  folders.flatMap((folder, index) => [
    user(`${folder}/${path}`, index > 0),
    { ...user(`${folder}/profiles/*/${path}`, true), weight: 11 },
  ]);

export const files = {
  settings: (machine) => [
    ...inProfiles(userFolders(machine), 'settings.json'),
    { ...user(`${machine.home}/.vscode-server/data/Machine/settings.json`), weight: 12 },
    project('.vscode/settings.json'),
  ],
  workspace: () => [{ ...project('*.code-workspace', true), weight: 21 }],
  servers: (machine) => [
    ...inProfiles(userFolders(machine), 'mcp.json'),
    user(`${machine.home}/.vscode-server/data/User/mcp.json`),
    project('.vscode/mcp.json'),
  ],
  // The workspace layer adds the databases of workspaces, which a path alone does not tell apart.
  state: (machine) => inProfiles(stateFolders(machine), 'globalStorage/state.vscdb'),
} satisfies Profile['files'];

export const profile = {
  id: 'vscode',
  name: 'VS Code Copilot',
  programs: ['code', 'code-insiders', 'codium'],
  promptsOff: [],
  promptsOffExample: undefined,
  installsPlugin: ['--install-extension'],
  hooksOff: [],
  // Having the editor does not show that its agent is in use.
  home: undefined,
  files,
  guardedFolders: [],
  logins: () => [],
  servers: { keys: ['servers', 'mcpServers', 'mcp'], serverFlag: '--add-mcp' },
} as const satisfies Profile;
