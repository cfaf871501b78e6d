import { type Steps, oneByOne } from '../base/steps.ts';
import { lowerFirst } from '../base/wording.ts';
import type { Weakness } from '../hazards/server-risk.ts';
import type { Grant, ServerGrant } from '../model/grant.ts';
import type { Server } from '../model/server.ts';
import { type Observation, about } from './rule.ts';

/** What two rules share: each weakness of a running server, at the word that causes it. */
export const serverWeaknesses = (
  grants: readonly Grant[],
  find: (server: Server) => Weakness[],
): Steps<Observation[]> =>
  oneByOne(
    grants.filter(
      (grant): grant is ServerGrant => grant.role === 'server' && !grant.server.disabled,
    ),
    (grant): Observation[] =>
      find(grant.server).map(({ node, risk, reason, safer }) => ({
        ...about(grant),
        span: node?.label ?? grant.span,
        risk,
        detail: lowerFirst(reason),
        safer,
      })),
  );
