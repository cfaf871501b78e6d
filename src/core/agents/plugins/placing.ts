// Tells which part of which plugin a path is. In a repository that takes a look for the manifest.
import { basename, below, contains, dirname } from '../../base/paths.ts';
import { matchesWildcard } from '../../matching/wildcard.ts';
import type { Agent } from '../../model/agent.ts';
import type { Part, Plugin, PluginLayout, PluginSupport, Shelf } from '../../model/plugin.ts';
import { type Machine, type SourceFile, isGeneral } from '../../model/source.ts';
import { mayBePartOf, mayBePluginFile } from './screen.ts';

type Placed = Omit<SourceFile, 'text'>;
export type Host = Agent & { plugins: PluginSupport };
export type Exists = (path: string) => boolean;

export interface HostedShelf extends Shelf {
  host: Host;
}

/** Copilot CLI's folder for the plugins that came from no marketplace. */
const NO_MARKETPLACE = '_direct';
/** The folder of some manifest, such as `.cursor-plugin`, which is not itself a plugin. */
const MANIFEST_FOLDER = /\/(\.[\w-]*plugin|\.github\/plugin)$/;

export const isHost = (agent: Agent): agent is Host => agent.plugins !== undefined;

export const shelvesOf = (hosts: readonly Host[], machine: Machine): HostedShelf[] =>
  hosts.flatMap((host) =>
    host.plugins.layout.shelves(machine).map((shelf) => ({ ...shelf, host })),
  );

export const partsOf = ({ parts }: PluginLayout): [Part, readonly string[]][] =>
  Object.entries(parts) as [Part, readonly string[]][];

function fits(pattern: string, relative: string): boolean {
  if (!pattern.includes('*')) return pattern === relative;
  if (!relative.endsWith(pattern.slice(pattern.lastIndexOf('*') + 1))) return false;
  if (pattern.includes('**/')) return matchesWildcard(pattern.replace('**/', ''), relative);
  const isAsDeep = pattern.split('/').length === relative.split('/').length;
  return isAsDeep && matchesWildcard(pattern, relative);
}

function partAt(layout: PluginLayout, relative: string): Part | undefined {
  return partsOf(layout).find(([, paths]) => paths.some((path) => fits(path, relative)))?.[0];
}

const isMarked = ({ marks }: PluginLayout, folder: string, exists: Exists): boolean =>
  marks.some((mark) => exists(`${folder}/${mark}`));

/** An agent's own file can only be a part of the plugin whose top is the folder that it is for. */
function mayBePart(path: string, usual: Placed | undefined): boolean {
  if (usual?.folder === undefined || isGeneral(usual)) return mayBePluginFile(path);
  return mayBePartOf(usual.folder, path);
}

/**
 * `usual` is what the path is apart from plugins. A folder with manifests for several agents gives
 * their shared files to the first of them.
 */
export function pluginFileInProject(
  hosts: readonly Host[],
  root: string,
  path: string,
  exists: Exists,
  usual: Placed | undefined,
): Placed | undefined {
  if (!mayBePart(path, usual)) return undefined;

  for (const folder of foldersAbove(path, root)) {
    const relative = below(folder, path) ?? '';
    for (const host of hosts) {
      const { layout } = host.plugins;
      const part = partAt(layout, relative);
      const kind = part && host.plugins.kinds[part];
      if (!kind) continue;

      const speaksForItself = part === 'marketplace' || layout.marks.includes(relative);
      if (speaksForItself || isMarked(layout, folder, exists)) {
        return { ...inRepository(host, folder, root), kind, path };
      }
    }
  }
  return undefined;
}

/** The folders that could be its plugin, nearest first. */
function foldersAbove(path: string, root: string): string[] {
  const folders: string[] = [];
  let folder = dirname(path);
  while (contains(root, folder) && folder !== dirname(folder)) {
    if (!MANIFEST_FOLDER.test(folder)) folders.push(folder);
    folder = dirname(folder);
  }
  return folders;
}

/** An offered plugin is judged by itself, since the repository's rules do not go with it. */
function inRepository(host: Host, folder: string, root: string): Omit<Placed, 'kind' | 'path'> {
  const { dropIn } = host.plugins.layout;
  const parent = dirname(folder);
  const isDroppedIn = dropIn !== undefined && folder !== root && parent.endsWith(`/${dropIn}`);
  const origin = isDroppedIn ? 'dropped-in' : 'offered';
  return {
    agent: host,
    scope: 'project',
    optional: true,
    folder: isDroppedIn ? parent.slice(0, -`/${dropIn}`.length) : folder,
    plugin: { name: basename(folder), root: folder, origin },
  };
}

export function pluginFileOnMachine(
  shelves: readonly HostedShelf[],
  path: string,
  exists: Exists,
): Placed | undefined {
  const shelf = shelves.find(({ folder }) => path.startsWith(`${folder}/`));
  if (!shelf) return undefined;

  const { host } = shelf;
  const plugin = pluginOn(shelf, path);
  const part = partAt(host.plugins.layout, below(plugin.root, path) ?? '');
  const kind = part && host.plugins.kinds[part];
  if (!kind || !loadsPart(shelf, part)) return undefined;

  const needsManifest = shelf.origin === 'dropped-in' && part !== 'manifest';
  if (needsManifest && !isMarked(host.plugins.layout, plugin.root, exists)) return undefined;
  return { agent: host, kind, scope: 'user', optional: true, plugin, path };
}

export const loadsPart = ({ listsOnly = false }: Shelf, part: Part): boolean =>
  listsOnly === (part === 'marketplace');

/** The plugin in which a path on the shelf lies. */
export function pluginOn({ folder, levels, origin }: Shelf, path: string): Plugin {
  const names = (below(folder, path) ?? '').split('/').slice(0, levels.length);
  const name = names[levels.indexOf('name')] ?? '';
  const marketplace = names[levels.indexOf('marketplace')] ?? NO_MARKETPLACE;
  return {
    name: marketplace === NO_MARKETPLACE ? name : `${name}@${marketplace}`,
    root: [folder, ...names].join('/'),
    origin,
    isVersion: levels.includes('version'),
  };
}
