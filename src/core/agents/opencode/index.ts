import { frontMatter, jsonc } from '../../formats/index.ts';
import { ALL_ACTIONS, type Agent } from '../../model/agent.ts';
import { hasPersona, readAgentFile } from './agents.ts';
import { prompt, readPlugin, readPrompt, readScript, script } from './code.ts';
import { readConfig } from './config.ts';
import { compile } from './decide.ts';
import { launcher } from './flags.ts';
import { files, profile } from './profile.ts';
import type { Slot } from './slot.ts';
import { writer } from './write.ts';

export const opencode: Agent<Slot> = {
  id: profile.id,
  name: profile.name,
  version: '1.19.5',
  actions: ALL_ACTIONS,
  inherits: true,
  kinds: [
    { format: jsonc, onFault: 'stops', locations: files.config, read: readConfig },
    { format: frontMatter, onFault: 'dropped', locations: files.agents, read: readAgentFile },
    {
      format: script,
      onFault: 'tolerated',
      locations: files.plugins,
      read: readPlugin,
    },
    {
      format: script,
      onFault: 'tolerated',
      locations: files.tools,
      read: (root, reading) => readScript('tool', root, reading),
    },
    { format: prompt, onFault: 'tolerated', locations: files.commands, read: readPrompt },
  ],
  compile,
  launcher,
  writer,
  hasPersona,
};
