// Finds the files of the user's plugins. Of one that is kept in several versions, only that in use.
import { basename } from '../core/base/paths.ts';
import { groupBy } from '../core/base/collections.ts';
import { type HostedShelf, loadsPart, partsOf, pluginOn } from '../core/agents/plugins/placing.ts';
import { jsonc } from '../core/formats/index.ts';
import type { Node } from '../core/formats/tree.ts';
import type { Shelf } from '../core/model/plugin.ts';
import { expand, isGone } from './expand.ts';
import { readText } from './text-file.ts';

/** Claude Code leaves this in a version that an update has replaced. */
const ORPHAN_MARK = '.orphaned_at';

/** The folders `depth` levels below a shelf. */
export const foldersOn = ({ folder }: Shelf, depth: number): string[] =>
  expand(folder + '/*'.repeat(depth));

export function pluginFilesOn(shelf: HostedShelf): string[] {
  const { layout } = shelf.host.plugins;
  const patterns = partsOf(layout).flatMap(([part, paths]) =>
    loadsPart(shelf, part) ? paths : [],
  );
  const isPlugin = (root: string): boolean =>
    shelf.origin === 'installed' || layout.marks.some((mark) => !isGone(`${root}/${mark}`));

  return rootsInUse(shelf)
    .filter(isPlugin)
    .flatMap((root) => patterns.flatMap((pattern) => expand(`${root}/${pattern}`)));
}

function rootsInUse(shelf: Shelf): string[] {
  const roots = foldersOn(shelf, shelf.levels.length);
  if (roots.length === 0 || !shelf.levels.includes('version')) return roots;

  const text = shelf.registry && readText(shelf.registry)?.text;
  const registry = text ? jsonc.parse(text).root?.get('plugins') : undefined;
  const byPlugin = groupBy(roots, (root) => pluginOn(shelf, root).name);
  return [...byPlugin].flatMap(([name, versions]) => {
    const registered = registeredAmong(versions, registry?.get(name));
    return registered.length > 0 ? registered : newestOf(versions);
  });
}

/** There is one record for each scope in which the plugin was installed. */
function registeredAmong(versions: readonly string[], records: Node | undefined): string[] {
  const paths = (records?.items ?? []).map((record) => record.get('installPath')?.string ?? '');
  const names = paths.map((path) => basename(path.replaceAll('\\', '/')));
  return versions.filter((root) => names.includes(basename(root)));
}

function newestOf(versions: readonly string[]): string[] {
  return versions
    .filter((root) => !basename(root).startsWith('.') && isGone(`${root}/${ORPHAN_MARK}`))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .slice(-1);
}
