// A list of plugins. An entry says where its plugin is, and can hold all that a manifest can.
import { contains, isAbsolute, join } from '../../base/paths.ts';
import type { Node, Span } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import type { Plugin } from '../../model/plugin.ts';
import { type Reading, at, membersAt } from '../../model/reading.ts';
import { type Source, inProject } from '../../model/source.ts';
import { includeUsualParts, readManifest } from './manifest.ts';

const FROM_ELSEWHERE: List = {
  key: 'plugin',
  loosened: 'The marketplace hands out what this address holds, which is not audited',
  category: 'hook',
};
/** The keys of a `source` that tell whose code it is. A new `ref` or `sha` is only an update. */
const ADDRESS_KEYS = ['repo', 'url', 'package', 'path'];

const entriesOf = (root: Node | undefined): readonly Node[] => root?.get('plugins')?.items ?? [];

/** The user's settings know a plugin by its marketplace too. */
export function nameOfEntry(entry: Node, marketplace: Plugin | undefined): string {
  const name = entry.get('name')?.string ?? 'unnamed';
  return marketplace?.origin === 'installed' ? `${name}@${marketplace.name}` : name;
}

export const isMarketplace = ({ agent, kind }: Source): boolean =>
  kind === agent.plugins?.kinds.marketplace;

export const entryAt = ({ root }: Source, { start }: Span): Node | undefined =>
  entriesOf(root).find(({ span }) => span.start <= start && start < span.end);

export function readMarketplace(root: Node, reading: Reading<unknown>): void {
  const readingOf = (entry: Node): Reading<unknown> =>
    reading.with({ offer: entry.get('name')?.string });

  // Of the user's copy of a marketplace, the agent loads only what stands inline.
  const isCopy = !inProject(reading.source) && reading.source.namedBy === undefined;
  if (isCopy) {
    for (const entry of entriesOf(root)) readManifest(entry, readingOf(entry), undefined);
    return;
  }

  const nearby = new Map<string, Plugin>();
  for (const entry of entriesOf(root)) {
    const plugin = localPlugin(entry, root, reading.source);
    readManifest(entry, readingOf(entry), plugin);
    if (plugin && !nearby.has(plugin.root)) nearby.set(plugin.root, plugin);
    if (!plugin && inProject(reading.source)) readAddress(entry, reading);
  }
  // These come last, so that where entries share a folder, a file goes to the one that names it.
  for (const plugin of nearby.values()) includeUsualParts(plugin, reading);
}

function localPlugin(entry: Node, list: Node, source: Source): Plugin | undefined {
  const origin = entry.get('source');
  const isLocal = origin?.get('source')?.value === 'local';
  const written = isLocal ? origin.get('path')?.string : origin?.string;
  const top = source.plugin;
  if (written === undefined || top === undefined || written.includes(':')) return undefined;

  const base = written.startsWith('.') ? undefined : at(list, 'metadata.pluginRoot')?.string;
  const root = join(join(top.root, base ?? '.'), written);
  return contains(top.root, root) ? { ...top, name: nameOfEntry(entry, top), root } : undefined;
}

function readAddress(entry: Node, reading: Reading<unknown>): void {
  const origin = entry.get('source');
  if (!origin) return;

  const own = reading.with({ unit: entry });
  const name = nameOfEntry(entry, reading.source.plugin);
  const parts = [origin, ...membersAt(origin, ADDRESS_KEYS)].flatMap(({ string }) => string ?? []);
  if (parts.length > 0) own.entry(origin, FROM_ELSEWHERE, `${name} from ${parts.join(' ')}`);
}

/** The marketplaces that settings have as a folder, by name. Their plugins load from there. */
export function foldersNamedIn(settings: Node | undefined): [name: string, folder: string][] {
  return [...(settings?.get('extraKnownMarketplaces')?.members ?? [])].flatMap(([name, node]) => {
    const folder = at(node, 'source.path')?.string?.replaceAll('\\', '/') ?? '';
    const isFolder = at(node, 'source.source')?.value === 'directory' && isAbsolute(folder);
    return isFolder ? [[name, join(folder, '.')]] : [];
  });
}

/** A project's own marketplace is found by the search. */
export function includeMarketplaces(settings: Node, { source }: Reading<unknown>): void {
  const support = source.agent.plugins;
  const kind = support?.kinds.marketplace;
  if (!kind || inProject(source)) return;

  for (const [name, root] of foldersNamedIn(settings)) {
    const plugin: Plugin = { name, root, origin: 'installed' };
    for (const path of support.layout.parts.marketplace ?? []) {
      source.includes.push({
        path: `${root}/${path}`,
        kind,
        placement: { plugin, optional: true },
      });
    }
  }
}
