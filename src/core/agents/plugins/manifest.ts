// A plugin's manifest, or a marketplace's entry for it. A part is given inline, or by its paths.
import { contains, join } from '../../base/paths.ts';
import { type Node, type StringNode, isString } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import type { Part, Plugin } from '../../model/plugin.ts';
import { type Reading, at } from '../../model/reading.ts';
import type { Include } from '../../model/source.ts';
import { readHooks } from '../hooks.ts';
import { readServers } from '../servers.ts';
import { readLanguageServers, readMonitors } from './programs.ts';

interface Key {
  key: string;
  part: Part;
  inline?(value: Node, reading: Reading<unknown>): void;
  /** The files that are meant where a path is a folder. */
  inFolder?: readonly string[];
}

export const readPluginHooks = (root: Node, reading: Reading<unknown>): void =>
  readHooks(root.get('hooks') ?? root, reading);

export const readPluginServers = (root: Node, reading: Reading<unknown>): void =>
  readServers(root.get('mcpServers') ?? root.get('servers') ?? root, reading);

const KEYS: Key[] = [
  { key: 'hooks', part: 'hooks', inline: readPluginHooks },
  { key: 'mcpServers', part: 'servers', inline: readPluginServers },
  { key: 'lspServers', part: 'languageServers', inline: readLanguageServers },
  { key: 'monitors', part: 'monitors' },
  { key: 'experimental.monitors', part: 'monitors' },
  { key: 'skills', part: 'skills', inFolder: ['SKILL.md', '*/SKILL.md'] },
  { key: 'commands', part: 'commands', inFolder: ['**/*.md'] },
  { key: 'agents', part: 'agents', inFolder: ['**/*.md'] },
];

const APPS: List = {
  key: 'apps',
  loosened: 'The plugin connects the agent to the apps that this names',
  category: 'mcp',
};

/** A packed MCP server, or anything at an address. */
const UNREAD = /\.(mcpb|dxt)$|^https?:/;
const IS_FILE = /\.(md|json)$/;
const ROOT_VARIABLE = /^\$\{\w*PLUGIN_ROOT\}/;

/** With no plugin, its files are elsewhere, and only what stands inline is read. */
export function readManifest(
  manifest: Node,
  reading: Reading<unknown>,
  plugin: Plugin | undefined,
): void {
  for (const row of KEYS) {
    const value = at(manifest, row.key);
    if (!value) continue;

    if (row.part === 'monitors') readMonitors(value, reading);
    for (const item of value.kind === 'array' ? value.items : [value]) {
      if (item.kind === 'object') row.inline?.(item, reading);
    }
    if (!plugin) continue;
    for (const path of pathsIn(value)) follow(path, row, plugin, reading);
  }
  for (const apps of manifest.get('apps')?.strings ?? []) reading.entry(apps, APPS, apps.value);
  reading.source.agent.plugins?.readOwnKeys?.(manifest, reading);
}

/** A path, a list of them, Copilot's `{ paths }`, or a table of commands with a `source` each. */
function pathsIn(value: Node): StringNode[] {
  if (value.kind !== 'object') return value.strings;
  const sources = value.children.map((member) => member.get('source')).filter(isString);
  return value.get('paths')?.strings ?? sources;
}

function follow(written: StringNode, row: Key, plugin: Plugin, reading: Reading<unknown>): void {
  if (UNREAD.test(written.value)) {
    reading.notAudited(written, 'the plugin loads a bundle, which Grantwatch does not open');
    return;
  }
  const path = join(plugin.root, written.value.replace(ROOT_VARIABLE, '.').replaceAll('\\', '/'));
  // The agents load nothing from outside the plugin.
  if (!contains(plugin.root, path)) return;

  const { inFolder } = row;
  const paths = inFolder && !IS_FILE.test(path) ? inFolder.map((end) => `${path}/${end}`) : [path];
  for (const each of paths) includePart(each, row.part, plugin, reading);
}

/** Has the files at an absolute path read as that part, if the agent has such a part. */
function includePart(path: string, part: Part, plugin: Plugin, { source }: Reading<unknown>): void {
  const support = source.agent.plugins;
  const kind = support?.layout.parts[part] && support.kinds[part];
  if (!kind) return;

  const placement: Include['placement'] = { plugin, optional: true };
  if (plugin.origin === 'offered') placement.folder = plugin.root;
  source.includes.push({ path, kind, placement });
}

/** For a plugin whose files no search finds, since it has no manifest or lies elsewhere. */
export function includeUsualParts(plugin: Plugin, reading: Reading<unknown>): void {
  const parts = reading.source.agent.plugins?.layout.parts ?? {};
  for (const [part, paths] of Object.entries(parts) as [Part, readonly string[]][]) {
    if (part === 'marketplace') continue;
    for (const path of paths) includePart(`${plugin.root}/${path}`, part, plugin, reading);
  }
}
