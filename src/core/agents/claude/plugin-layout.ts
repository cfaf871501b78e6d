import type { PluginLayout } from '../../model/plugin.ts';
import { home } from './profile.ts';

export const MANIFEST = '.claude-plugin/plugin.json';
export const MARKETPLACE = '.claude-plugin/marketplace.json';

export const layout: PluginLayout = {
  marks: [MANIFEST],
  parts: {
    marketplace: [MARKETPLACE],
    manifest: [MANIFEST],
    hooks: ['hooks/hooks.json'],
    servers: ['.mcp.json'],
    languageServers: ['.lsp.json'],
    monitors: ['monitors/monitors.json'],
    settings: ['settings.json'],
    skills: ['skills/*/SKILL.md', 'SKILL.md'],
    commands: ['commands/**/*.md'],
    agents: ['agents/**/*.md'],
  },
  shelves: (machine) => [
    {
      folder: `${home(machine)}/plugins/cache`,
      levels: ['marketplace', 'name', 'version'],
      origin: 'installed',
      registry: `${home(machine)}/plugins/installed_plugins.json`,
    },
    {
      folder: `${home(machine)}/plugins/marketplaces`,
      levels: ['name'],
      origin: 'installed',
      listsOnly: true,
    },
    { folder: `${home(machine)}/skills`, levels: ['name'], origin: 'dropped-in' },
  ],
  dropIn: '.claude/skills',
};
