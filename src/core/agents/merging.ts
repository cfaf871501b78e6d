// How the values of several sources combine. Grants come weakest source first.
import type { Grant, LimitGrant, RuleGrant, SwitchGrant } from '../model/grant.ts';

export type Live<R> = RuleGrant<R> & { rule: R };

/** The rules that can match something. */
export const liveRules = <R>(grants: readonly Grant<R>[]): Live<R>[] =>
  grants.filter(
    (grant): grant is Live<R> =>
      grant.role === 'rule' && grant.rule !== undefined && !grant.ignored,
  );

/** The value of each switch that counts: the one in the strongest source. */
export function strongestSwitches(grants: readonly Grant[]): ReadonlyMap<string, SwitchGrant> {
  const switches = new Map<string, SwitchGrant>();
  for (const grant of grants) {
    if (grant.role === 'switch' && !grant.ignored) switches.set(grant.key, grant);
  }
  return switches;
}

/**
 * Drops the entries of each list that a stronger source replaces. Such a list has a marker under
 * its key.
 */
export function withoutReplaced<R>(
  grants: readonly Grant<R>[],
  replaces: (key: string) => boolean,
): Grant<R>[] {
  const listOf = ({ key, owner = '' }: Grant): string => `${key} ${owner}`;
  const markers = grants.filter(
    ({ role, key }) => (role === 'marker' || role === 'limit') && replaces(key),
  );
  const strongestSources = new Map(markers.map((marker) => [listOf(marker), marker.source]));

  return grants.filter((grant) => {
    const strongest = strongestSources.get(listOf(grant));
    return strongest === undefined || strongest === grant.source;
  });
}

export const limitsOf = (grants: readonly Grant[], key: string): LimitGrant[] =>
  grants.filter((grant): grant is LimitGrant => grant.role === 'limit' && grant.key === key);
