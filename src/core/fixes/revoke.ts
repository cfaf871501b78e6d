import { listSome } from '../base/wording.ts';
import { type Grant, leaningOf } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { isDatabase } from '../model/source.ts';
import { type Fix, checked, edited, isGuard } from './fix.ts';
import { isWithin, unitsOf, withoutGrants } from './removal.ts';
import { Refusal } from './splice.ts';

/** Whether it gives anything that could be taken back. Bulk actions leave all else alone. */
export function isRevocable(grant: Grant): boolean {
  if (
    grant.source.scope === 'managed' ||
    grant.source.agent.id === 'grantwatch' ||
    grant.role === 'marker' ||
    isGuard(grant)
  ) {
    return false;
  }
  if (isDatabase(grant.source)) return grant.role === 'rule';
  return grant.role !== 'switch' || leaningOf(grant) > 0;
}

/** A hook that runs before a tool may be what stops it, so only a click on that very hook removes it. */
export const mayGuard = (grant: Grant): boolean =>
  grant.role === 'program' && /^(PreToolUse|BeforeTool|PermissionRequest)/.test(grant.trigger);

/** Removes grants of one source. */
export function revocation(policy: Policy, grants: readonly [Grant, ...Grant[]]): Fix {
  const [{ source }] = grants;
  const guard = grants.find(isGuard);
  if (guard) {
    throw new Refusal(
      `${guard.text} is a guard, and removing it would widen what ${source.agent.name} may do.`,
    );
  }
  const text = withoutGrants(source, grants);

  const units = unitsOf(grants);
  // A list that limits as well as allows only gets shorter.
  const isHolder = ({ role, node }: Grant): boolean =>
    role === 'marker' || (role === 'limit' && grants.some((grant) => grant.node.parent === node));
  const left = new Map<string, number>();
  for (const { identity } of edited(source, text).grants) {
    left.set(identity, (left.get(identity) ?? 0) + 1);
  }
  const lost = source.grants
    .filter((grant) => !isHolder(grant) && !grants.includes(grant) && !isWithin(grant.node, units))
    .filter(({ identity }) => {
      left.set(identity, (left.get(identity) ?? 0) - 1);
      return (left.get(identity) ?? 0) < 0;
    });
  if (lost.length > 0) {
    throw new Refusal(
      `It cannot be removed by itself, since the same text also gives ${listSome(lost.map((grant) => grant.text))}. Edit the file by hand.`,
    );
  }
  const survivor = grants.find(({ identity }) => (left.get(identity) ?? 0) > 0);
  if (survivor) {
    throw new Refusal(
      `${survivor.text} would still be there, since the file sets it twice. Edit the file by hand.`,
    );
  }
  return checked(policy, source, text);
}
