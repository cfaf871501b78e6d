import { insecure } from '../hazards/server-risk.ts';
import type { Rule } from './rule.ts';
import { serverWeaknesses } from './server-weaknesses.ts';

export const mcpInsecure: Rule = {
  id: 'mcp-insecure',
  summary: 'An MCP server starts or connects in an unsafe way',
  check: ({ grants, policy }) =>
    serverWeaknesses(grants, (server) => insecure(server, policy.context)),
};
