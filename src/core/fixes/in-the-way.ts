// What a change left in the place of a guard, and has to go before the guard comes back.
import type { Node } from '../formats/tree.ts';
import type { Grant } from '../model/grant.ts';
import type { Source } from '../model/source.ts';
import { edited } from './fix.ts';
import { isWordOfString, unitsOf, withoutNodes } from './removal.ts';

const ancestorsOf = ({ parent }: Node): Node[] => (parent ? [parent, ...ancestorsOf(parent)] : []);

/** Removes each value, such as `null`, that stands where a list or table held an `old` node. */
export function withoutWrongTypes(source: Source, old: readonly Node[]): Source {
  const toolStrings = new Set(source.grants.filter(isWordOfString).map(({ node }) => node));
  const wrong = new Set<Node>();
  for (const container of new Set(old.flatMap(ancestorsOf))) {
    const now = container.key === undefined ? undefined : source.root?.get(...container.path);
    if (now && now.kind !== container.kind && !toolStrings.has(now)) wrong.add(now);
  }
  return wrong.size > 0 ? edited(source, withoutNodes(source, wrong)) : source;
}

/** Removes the ask rules that `old` deny rules were turned into, and a list made just for them. */
export function withoutAskCopies(source: Source, old: readonly Grant[]): Source {
  const denies = old.filter(({ effect }) => effect === 'deny');
  const copies = source.grants.filter((grant) => denies.some((deny) => isAskCopy(grant, deny)));
  if (copies.length === 0) return source;

  const units = unitsOf(copies);
  const earlier = denies[0]?.source.root;
  for (const { parent: list } of copies.map(({ node }) => node)) {
    const isNewList = list?.kind === 'array' && !earlier?.get(...list.path);
    if (isNewList && list.items.every((item) => units.has(item))) units.add(list);
  }
  return edited(source, withoutNodes(source, units));
}

function isAskCopy(grant: Grant, deny: Grant): boolean {
  if (grant.effect !== 'ask' || grant.text !== deny.text) return false;
  if (grant.owner !== deny.owner || grant.folder !== deny.folder) return false;
  return !deny.source.grants.some(({ identity }) => identity === grant.identity);
}
