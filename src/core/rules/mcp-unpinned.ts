import type { Grant } from '../grant.ts';
import type { Server } from '../mcp/server.ts';
import { type Weakness, unpinned } from '../mcp/weaknesses.ts';
import { lowerFirst } from '../witness/phrases.ts';
import { type Observation, type Rule, about } from './rule.ts';

export const serverWeaknesses = (grants: readonly Grant[], find: (server: Server) => Weakness[]): Observation[] =>
  grants.flatMap((grant) => (grant.role === 'server' && !grant.server.disabled
    ? find(grant.server).map(({ node, risk, reason, safer }) => ({ ...about(grant), span: node?.label ?? grant.span, risk, detail: lowerFirst(reason), safer }))
    : []));

export const mcpUnpinned: Rule = { id: 'mcp-unpinned', check: ({ grants }) => serverWeaknesses(grants, unpinned) };
