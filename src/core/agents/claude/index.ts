import { ALL_ACTIONS, type Agent } from '../../model/agent.ts';
import { compile } from './decide.ts';
import { launcher } from './flags.ts';
import { guardsFor } from './guards.ts';
import { plugins } from './plugins.ts';
import { profile } from './profile.ts';
import type { ClaudeRule } from './rules.ts';
import { slips } from './slips.ts';
import { kinds } from './sources.ts';
import { writer } from './write.ts';

export const claude: Agent<ClaudeRule> = {
  id: profile.id,
  name: profile.name,
  version: '2.1.358',
  actions: ALL_ACTIONS,
  additive: true,
  kinds,
  plugins,
  compile,
  launcher,
  writer,
  slips,
  guardsFor,
};
