import { matchesPieces } from '../../matching/wildcard.ts';
import type { Action } from '../../model/action.ts';
import { type Decide, byDefault, byGrant, depending } from '../../model/agent.ts';
import type { Grant, Target } from '../../model/grant.ts';
import { liveRules } from '../merging.ts';

/** These clients have not been measured, so a rule is taken to match just what it says. */
export type ClientRule = readonly Target[];

export const coversTool = (target: Target, action: Action): boolean =>
  action.kind === 'mcp' &&
  target.kind === 'mcp' &&
  target.server === action.server &&
  matchesPieces(target.pieces, action.tool);

/**
 * A disabled server refuses. Else the last rule that matches decides, else a prompts-off switch.
 */
export function byLastRule(
  grants: readonly Grant<ClientRule>[],
  covers: (target: Target, action: Action) => boolean,
): Decide {
  const rules = liveRules(grants);
  const servers = grants.filter((grant) => grant.role === 'server');
  const promptsOff = grants.findLast((grant) => grant.role === 'switch');

  return (action) => {
    const entry = servers.findLast(({ owner }) => action.kind === 'mcp' && owner === action.server);
    if (entry?.server.disabled) return byGrant('deny', entry);

    const last = rules.findLast(({ rule }) => rule.some((target) => covers(target, action)));
    if (last) return byGrant(last.effect, last);
    if (promptsOff?.value === true) return byGrant('allow', promptsOff);
    return depending(
      byDefault('ask', 'no rule approves it'),
      'the defaults of the client, and approvals that it keeps elsewhere',
    );
  };
}
