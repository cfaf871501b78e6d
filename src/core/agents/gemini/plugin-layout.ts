import type { PluginLayout } from '../../model/plugin.ts';
import type { Machine } from '../../model/source.ts';
import { home } from './profile.ts';

const MANIFEST = 'gemini-extension.json';

export const extensionsFolder = (machine: Machine): string => `${home(machine)}/extensions`;

/** Gemini CLI ignores every allow in an extension's `policies/`, so those are not read. */
export const layout: PluginLayout = {
  marks: [MANIFEST],
  parts: {
    manifest: [MANIFEST],
    settings: ['.gemini-extension-install.json'],
    hooks: ['hooks/hooks.json'],
    agents: ['agents/*.md'],
  },
  shelves: (machine) => [
    { folder: extensionsFolder(machine), levels: ['name'], origin: 'installed' },
  ],
};
