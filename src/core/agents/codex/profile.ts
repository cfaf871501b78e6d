import { folderFrom, managed, project, systemFolder, user } from '../../model/folders.ts';
import type { Profile, Whereabouts } from '../../model/profile.ts';
import type { Machine } from '../../model/source.ts';

export const home = (machine: Machine): string => folderFrom(machine, 'CODEX_HOME', '.codex');

/** The feature that runs hooks, and its older name. */
export const HOOK_FEATURES = ['hooks', 'codex_hooks'];
export const HOOK_SWITCHES = HOOK_FEATURES.map((name) => `features.${name}`);

/** A role's file is laid over the project's config. */
export const ROLE_WEIGHT = 21;

const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/codex',
    darwin: '/etc/codex',
    windows: ['ProgramData', 'OpenAI/Codex'],
  });

const inEachLayer =
  (path: string): Whereabouts =>
  (machine) => [
    managed(`${adminFolder(machine)}/${path}`, 0),
    user(`${home(machine)}/${path}`),
    project(`.codex/${path}`),
  ];

export const files = {
  config: (machine) => [
    ...inEachLayer('config.toml')(machine),
    { ...user(`${home(machine)}/*.config.toml`, true), weight: 11 },
    managed(`${adminFolder(machine)}/managed_config.toml`),
  ],
  requirements: (machine) => [managed(`${adminFolder(machine)}/requirements.toml`, 41)],
  rules: inEachLayer('rules/*.rules'),
  strayRules: inEachLayer('rules/*/*.rules'),
  hooks: inEachLayer('hooks.json'),
  roles: (machine) =>
    [user(`${home(machine)}/agents/*.toml`, true), project('.codex/agents/*.toml', true)].map(
      (place) => ({ ...place, weight: ROLE_WEIGHT }),
    ),
} satisfies Profile['files'];

export const profile = {
  id: 'codex',
  name: 'Codex',
  programs: ['codex'],
  promptsOff: ['--dangerously-*', '--yolo', '*danger-full-access*'],
  promptsOffExample: 'codex exec --dangerously-bypass-approvals-and-sandbox task',
  installsPlugin: ['plugin add', 'plugin marketplace add'],
  hooksOff: HOOK_FEATURES.flatMap((name) => [
    `*disable ${name}`,
    `features*${name}*=*false*`,
    `-cfeatures*${name}*=*false*`,
  ]),
  home,
  files,
  guardedFolders: ['.codex'],
  logins: (machine) => [`${home(machine)}/auth.json`],
  servers: { keys: ['mcp_servers'], override: /^(-c|--config=)?mcp_servers ?[.=]/ },
} as const satisfies Profile;
