import type { Node } from '../formats/tree.ts';
import { type Grant, isGuardRule, mayGuard } from '../model/grant.ts';
import type { Source } from '../model/source.ts';
import { isGuard } from './fix.ts';

/**
 * The guards of a file's lists that are gone, with no guard of the same text and strength in their
 * place. Drift passes over one that another guard covers, or that holds nothing today.
 */
export function guardsGone(before: Source, after: Source): Grant[] {
  const nameOf = ({ category, owner, text }: Grant): string => `${category}\n${owner}\n${text}`;
  const kept = after.grants.filter(isGuard);
  const keptNames = new Set(kept.map(nameOf));
  const keptDenies = new Set(kept.filter(({ effect }) => effect === 'deny').map(nameOf));
  const isKept = (guard: Grant): boolean =>
    (guard.effect === 'deny' ? keptDenies : keptNames).has(nameOf(guard));

  // Taking an exemption out of a list that stays makes the list stricter.
  const wasLoophole = (guard: Grant): boolean =>
    isGuardRule(guard) && guard.exempts === true && kept.some(({ key }) => key === guard.key);
  const wentWithServer = (guard: Grant): boolean =>
    hasServer(before, guard.owner) && !hasServer(after, guard.owner);

  return before.grants
    .filter((grant) => isGuard(grant) && (grant.role === 'rule' || grant.role === 'entry'))
    .filter((guard) => !isKept(guard))
    .filter((guard) => !wasLoophole(guard) && !wentWithServer(guard));
}

/** The hooks that ran before a tool and are gone. If as many are left, they only changed. */
export function guardingHooksGone(before: Source, after: Source): Grant[] {
  const hooksOf = ({ grants }: Source): Grant[] =>
    grants.filter((grant) => grant.role === 'program' && mayGuard(grant));
  const [had, left] = [hooksOf(before), hooksOf(after)];
  if (left.length >= had.length) return [];
  return had.filter(({ identity }) => !left.some((hook) => hook.identity === identity));
}

/** Those of the gate's own hooks whose event calls the gate no more, in any form. */
export function gateHooksGone(had: readonly Node[], after: Source): Node[] {
  const eventOf = ({ path }: Node): string => path.join('\n');
  const left = new Set(after.ownHooks.map(eventOf));
  return had.filter((hook) => !left.has(eventOf(hook)));
}

const hasServer = ({ grants }: Source, name: string | undefined): boolean =>
  name !== undefined && grants.some(({ role, owner }) => role === 'server' && owner === name);
