// The places that an agent may take plugins from.
import type { Node } from '../formats/tree.ts';
import type { ListRow } from './key-table.ts';

/** Its name, its address, and the revision and folder that are taken from there. */
function spell(marketplace: Node): string {
  const nested = marketplace.get('source');
  const table = nested?.kind === 'object' ? nested : marketplace;
  const field = (key: string): string | undefined => table.get(key)?.string;

  const ownAddress = table === marketplace ? field('source') : undefined;
  const address = field('repo') ?? field('url') ?? field('package') ?? ownAddress;
  const revision = field('ref') ?? field('version');
  const path = field('path');
  const parts = [marketplace.key, address, revision && `at ${revision}`, path && `in ${path}`];
  return parts.filter(Boolean).join(' ');
}

export const marketplaces = (key: string, at?: string): ListRow => ({
  key,
  at,
  spell,
  loosened: 'Plugins can come from here',
  category: 'hook',
});
