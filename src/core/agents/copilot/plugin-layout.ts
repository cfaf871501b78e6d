// VS Code loads plugins of the same layout.
import type { PluginLayout } from '../../model/plugin.ts';
import {
  MANIFEST as CLAUDE_MANIFEST,
  MARKETPLACE as CLAUDE_MARKETPLACE,
} from '../claude/plugin-layout.ts';
import { home } from './profile.ts';

const MANIFESTS = ['.plugin/plugin.json', '.github/plugin/plugin.json', 'plugin.json'];

/** A plugin that follows the Agent Plugins spec keeps Copilot's parts in a folder of their own. */
const inEitherPlace = (path: string): string[] => [path, `com.github.copilot/${path}`];

export const layout: PluginLayout = {
  marks: MANIFESTS,
  parts: {
    marketplace: [
      '.plugin/marketplace.json',
      '.github/plugin/marketplace.json',
      CLAUDE_MARKETPLACE,
    ],
    manifest: [...MANIFESTS, CLAUDE_MANIFEST],
    hooks: ['hooks.json', ...inEitherPlace('hooks/hooks.json')],
    servers: ['.mcp.json', 'mcp.json'],
    languageServers: ['.lsp.json', ...inEitherPlace('lsp.json')],
    skills: ['skills/*/SKILL.md'],
    commands: inEitherPlace('commands/**/*.md'),
    agents: inEitherPlace('agents/*.md'),
    extensions: inEitherPlace('extensions/*/extension.mjs'),
  },
  shelves: (machine) => [
    {
      folder: `${home(machine)}/installed-plugins`,
      levels: ['marketplace', 'name'],
      origin: 'installed',
    },
  ],
};
