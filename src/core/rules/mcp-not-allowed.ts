import { type Listing, objection } from '../mcp/allowlist.ts';
import type { RatedGrant } from '../results.ts';
import { inProject } from '../source.ts';
import { type Observation, about } from './rule.ts';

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
