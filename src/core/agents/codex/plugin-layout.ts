import type { PluginLayout } from '../../model/plugin.ts';
import { MANIFEST as CLAUDE_MANIFEST } from '../claude/plugin-layout.ts';
import { home } from './profile.ts';

const MANIFEST = '.codex-plugin/plugin.json';

/** A skill of Codex approves nothing, so none is read. */
export const layout: PluginLayout = {
  marks: [MANIFEST],
  parts: {
    marketplace: ['.agents/plugins/marketplace.json'],
    manifest: [MANIFEST, CLAUDE_MANIFEST],
    hooks: ['hooks/hooks.json'],
    servers: ['.mcp.json'],
  },
  shelves: (machine) => [
    {
      folder: `${home(machine)}/plugins/cache`,
      levels: ['marketplace', 'name', 'version'],
      origin: 'installed',
    },
  ],
};
