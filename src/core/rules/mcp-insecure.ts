import { insecure } from '../mcp/weaknesses.ts';
import { serverWeaknesses } from './mcp-unpinned.ts';
import type { Rule } from './rule.ts';

export const mcpInsecure: Rule = { id: 'mcp-insecure', check: ({ grants, policy }) => serverWeaknesses(grants, (server) => insecure(server, policy.context)) };
