import { folderFrom, local, managed, project, systemFolder, user } from '../../model/folders.ts';
import type { Profile, Whereabouts } from '../../model/profile.ts';
import type { Machine } from '../../model/source.ts';

export const home = (machine: Machine): string =>
  folderFrom(machine, 'CLAUDE_CONFIG_DIR', '.claude');

/** The variables behind `--bare` and `--safe-mode`. */
export const HOOKS_OFF_VARIABLES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/claude-code',
    darwin: '/Library/Application Support/ClaudeCode',
    windows: ['ProgramFiles', 'ClaudeCode'],
  });

const inBothScopes =
  (...paths: string[]): Whereabouts =>
  (machine) =>
    paths.flatMap((path) => [
      project(`.claude/${path}`, true),
      user(`${home(machine)}/${path}`, true),
    ]);

export const files = {
  settings: (machine) => [
    project('.claude/settings.json'),
    local('.claude/settings.local.json'),
    user(`${home(machine)}/settings.json`),
    managed(`${adminFolder(machine)}/managed-settings.json`),
    managed(`${adminFolder(machine)}/managed-settings.d/*.json`, 41),
  ],
  unloadedSettings: (machine) => [user(`${home(machine)}/settings.local.json`, true)],
  otherSettings: () => [project('.claude/settings*.json', true)],
  servers: (machine) => [project('.mcp.json'), managed(`${adminFolder(machine)}/managed-mcp.json`)],
  state: (machine) => [user(`${folderFrom(machine, 'CLAUDE_CONFIG_DIR', '.')}/.claude.json`)],
  previews: () => [project('.claude/launch.json', true)],
  subagents: inBothScopes('agents/**/*.md'),
  skills: inBothScopes('commands/**/*.md', 'skills/*/SKILL.md'),
} satisfies Profile['files'];

export const profile = {
  id: 'claude',
  name: 'Claude Code',
  programs: ['claude', 'claude-code'],
  promptsOff: ['--dangerously-*', '*bypassPermissions*'],
  promptsOffExample: 'claude --dangerously-skip-permissions -p task',
  installsPlugin: ['plugin install', 'plugin i', 'plugins install', 'plugin marketplace add'],
  hooksOff: [
    '--bare',
    '--safe-mode',
    '--setting-sources',
    '*"disableAllHooks"*',
    ...HOOKS_OFF_VARIABLES.map((name) => `*"${name}"*`),
  ],
  home,
  files,
  guardedFolders: ['.claude/plugins'],
  logins: (machine) => [`${home(machine)}/.credentials.json`],
  servers: {
    keys: ['mcpServers', 'servers'],
    approveAllKey: 'enableAllProjectMcpServers',
    approveListKey: 'enabledMcpjsonServers',
    configFlag: '--mcp-config',
  },
} as const satisfies Profile;
