import { unpinned } from '../hazards/server-risk.ts';
import type { Rule } from './rule.ts';
import { serverWeaknesses } from './server-weaknesses.ts';

export const mcpUnpinned: Rule = {
  id: 'mcp-unpinned',
  summary: 'An MCP server is fetched at whichever version is newest',
  check: ({ grants }) => serverWeaknesses(grants, unpinned),
};
