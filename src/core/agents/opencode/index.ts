import { jsonc } from '../../formats/index.ts';
import type { Agent } from '../../model/agent.ts';
import type { ClientRule } from '../clients/decide.ts';
import { compile } from './decide.ts';
import { files, profile } from './profile.ts';
import { readConfig } from './read.ts';

export const opencode: Agent<ClientRule> = {
  id: profile.id,
  name: profile.name,
  actions: ['shell', 'edit', 'fetch', 'mcp'],
  kinds: [{ format: jsonc, onFault: 'tolerated', locations: files.config, read: readConfig }],
  compile,
};
