import { type Listing, objection } from '../agents/grantwatch/allowlist.ts';
import { inProject } from '../model/source.ts';
import type { RatedGrant } from './results.ts';
import { type Observation, type RuleDescription, about } from './rule.ts';

export const mcpNotAllowed: RuleDescription = {
  id: 'mcp-not-allowed',
  summary: 'An MCP server is off the allowlist, or differs from its entry',
};

/** Holds a project's server against the allowlist. It is no ordinary rule, since the allowlist belongs to no agent. */
export function unlistedServer({ grant }: RatedGrant, allowed: readonly Listing[]): Observation[] {
  const detail =
    grant.role === 'server' && inProject(grant.source)
      ? objection(grant.server, allowed)
      : undefined;
  return detail
    ? [
        {
          ...about(grant),
          risk: 'high',
          detail,
          safer: `remove it, or have a person run: grantwatch mcp allow ${grant.owner}`,
        },
      ]
    : [];
}
