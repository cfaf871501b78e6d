import type { Action } from '../action.ts';
import { looseness } from '../agents/agent.ts';
import type { Policy } from '../policy.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import type { Source } from '../source.ts';
import { type Fix, checked, edited, withSource } from './fix.ts';
import { withAddition } from './insertion.ts';

/** The source at a path, empty if there is none yet. */
export type Opener = (path: string) => Source | undefined;

/** Adds a rule that stops an action, in a spelling that `decide` confirms. */
export function guarding(policy: Policy, beside: Source, action: Action, open: Opener): (Fix & { rule: Masked }) | undefined {
  for (const guard of policy.agent.guardsFor?.(action, beside, policy.context) ?? []) {
    const source = policy.sources.find(({ path }) => path === guard.path) ?? open(guard.path);
    if (!source || source.scope === 'managed') continue;
    const text = withAddition(source, guard);
    const decision = withSource(policy, edited(source, text)).decide(action);
    if (decision.verdict !== 'allow' && looseness(decision) < looseness(policy.decide(action))) return { ...checked(policy, source, text), rule: mask(guard.shown) };
  }
  return undefined;
}
