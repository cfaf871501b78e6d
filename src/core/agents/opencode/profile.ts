import { join, portable } from '../../base/paths.ts';
import { folderFrom, systemFolder } from '../../model/folders.ts';
import type { Profile } from '../../model/profile.ts';
import type { Location, Machine } from '../../model/source.ts';

/** It follows XDG on every system. */
export const home = (machine: Machine): string =>
  `${folderFrom(machine, 'XDG_CONFIG_HOME', '.config')}/opencode`;

export const dataFolder = (machine: Machine): string =>
  `${folderFrom(machine, 'XDG_DATA_HOME', '.local/share')}/opencode`;

const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/opencode',
    darwin: '/Library/Application Support/opencode',
    windows: ['ProgramData', 'opencode'],
  });

/** The weights that differ from those of a scope: some of the user's files beat the project's. */
export const LAYERS = {
  namedFile: 11,
  userAgents: 22,
  projectFolder: 24,
  homeFolder: 26,
  namedFolder: 28,
};

const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];

/** The user's file or folder that a variable names. */
function namedBy(variable: string, weight: number, machine: Machine): Location[] {
  const value = machine.env[variable];
  if (!value) return [];
  return [{ scope: 'user', path: join(machine.home, portable(value, machine.platform)), weight }];
}

/** The folders that can hold a config, agents and code. */
const dotFolders = (machine: Machine): Location[] => [
  { scope: 'project', path: '.opencode', weight: LAYERS.projectFolder },
  { scope: 'user', path: `${machine.home}/.opencode`, weight: LAYERS.homeFolder },
  ...namedBy('OPENCODE_CONFIG_DIR', LAYERS.namedFolder, machine),
];

const within = (folders: Location[], names: string[]): Location[] =>
  folders.flatMap((folder) => names.map((name) => ({ ...folder, path: `${folder.path}/${name}` })));

/** Each folder may be named in the singular or the plural. */
function inSubfolders(machine: Machine, folders: string[], names: string[]): Location[] {
  const own: Location = { scope: 'user', path: home(machine), weight: LAYERS.userAgents };
  const paths = folders
    .flatMap((folder) => [`${folder}s`, folder])
    .flatMap((folder) => names.map((name) => `${folder}/${name}`));
  return within([own, ...dotFolders(machine)], paths);
}

export const files = {
  config: (machine) => [
    ...within([{ scope: 'user', path: home(machine) }], [...CONFIG_NAMES, 'config.json']),
    ...namedBy('OPENCODE_CONFIG', LAYERS.namedFile, machine),
    // These come first, since a bare name would match them too.
    ...within(dotFolders(machine), CONFIG_NAMES),
    ...CONFIG_NAMES.map((path): Location => ({ scope: 'project', path })),
    ...within([{ scope: 'managed', path: adminFolder(machine) }], CONFIG_NAMES),
  ],
  agents: (machine) => [
    ...inSubfolders(machine, ['agent'], ['**/*.md']),
    ...inSubfolders(machine, ['mode'], ['*.md']),
  ],
  plugins: (machine) => inSubfolders(machine, ['plugin'], ['*.js', '*.ts']),
  tools: (machine) => inSubfolders(machine, ['tool'], ['*.js', '*.ts']),
  commands: (machine) =>
    inSubfolders(machine, ['command'], ['**/*.md']).map((each) => ({ ...each, optional: true })),
} satisfies Profile['files'];

/** A server's or a tool's name, as it stands in `SERVER_TOOL`. */
export const sanitised = (name: string): string => name.replace(/[^\w-]/g, '_');

export const profile = {
  id: 'opencode',
  name: 'opencode',
  programs: ['opencode'],
  promptsOff: ['--auto', '--yolo', '--dangerously-skip-permissions'],
  promptsOffExample: 'opencode run --auto task',
  installsPlugin: ['plugin', 'plug'],
  hooksOff: ['--pure'],
  home,
  files,
  guardedFolders: ['.opencode/plugins', '.opencode/plugin'],
  logins: (machine) => ['auth', 'mcp-auth'].map((name) => `${dataFolder(machine)}/${name}.json`),
  servers: { keys: ['mcp'] },
} as const satisfies Profile;
