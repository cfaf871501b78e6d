import { unpinned } from '../hazards/server-risk.ts';
import type { Rule } from './rule.ts';
import { serverWeaknesses } from './server-weaknesses.ts';

export const mcpUnpinned: Rule = {
  id: 'mcp-unpinned',
  check: ({ grants }) => serverWeaknesses(grants, unpinned),
};
