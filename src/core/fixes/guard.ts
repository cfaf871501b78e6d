import type { Steps } from '../base/steps.ts';
import type { Action } from '../model/action.ts';
import { looseness } from '../model/agent.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, readingSource } from '../model/source.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import { type Fix, checking, withSource } from './fix.ts';
import { withAddition } from './insertion.ts';

/** The source at a path, empty if there is none yet. */
export type Opener = (path: string) => Source | undefined;

/** Adds a rule that stops an action, in a spelling that `decide` confirms. */
export function* guarding(
  policy: Policy,
  beside: Source,
  action: Action,
  open: Opener,
): Steps<(Fix & { rule: Masked }) | undefined> {
  for (const guard of policy.agent.guardsFor?.(action, beside, policy.context) ?? []) {
    const source = policy.sources.find(({ path }) => path === guard.path) ?? open(guard.path);
    if (!source || source.scope === 'managed') continue;
    const after = yield* readingSource({ ...source, text: withAddition(source, guard) });
    const decision = withSource(policy, after).decide(action);
    if (decision.verdict !== 'allow' && looseness(decision) < looseness(policy.decide(action))) {
      return { ...(yield* checking(policy, source, after)), rule: mask(guard.shown) };
    }
  }
  return undefined;
}
