import { type Listing, objection } from '../agents/grantwatch/allowlist.ts';
import { inProject } from '../model/source.ts';
import type { RatedGrant } from './results.ts';
import { type Observation, type RuleDescription, about } from './rule.ts';

export const mcpNotAllowed: RuleDescription = {
  id: 'mcp-not-allowed',
  summary: 'An MCP server is off the allowlist, or differs from its entry',
};

/** Holds a project's server against the allowlist, which belongs to no one agent's policy. */
export function unlistedServer({ grant }: RatedGrant, allowed: readonly Listing[]): Observation[] {
  if (grant.role !== 'server' || !inProject(grant.source)) return [];
  const detail = objection(grant.server, allowed);
  if (!detail) return [];

  const safer = `remove it, or have a person run: grantwatch mcp allow ${grant.owner}`;
  return [{ ...about(grant), risk: 'high', detail, safer }];
}
