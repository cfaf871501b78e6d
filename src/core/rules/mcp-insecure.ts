import { insecure } from '../hazards/server-risk.ts';
import type { Rule } from './rule.ts';
import { serverWeaknesses } from './server-weaknesses.ts';

export const mcpInsecure: Rule = {
  id: 'mcp-insecure',
  check: ({ grants, policy }) =>
    serverWeaknesses(grants, (server) => insecure(server, policy.context)),
};
