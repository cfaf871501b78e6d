// Gemini CLI calls its plugins extensions.
import { isAbsolute } from '../../base/paths.ts';
import { frontMatter, jsonc } from '../../formats/index.ts';
import { type Node, valuesOf } from '../../formats/tree.ts';
import { matchesWildcard } from '../../matching/wildcard.ts';
import { machineOf } from '../../model/action.ts';
import type { Context } from '../../model/agent.ts';
import type { List } from '../../model/grant.ts';
import type { PluginSupport } from '../../model/plugin.ts';
import type { Reading } from '../../model/reading.ts';
import type { SourceKind } from '../../model/source.ts';
import { SHARED_KINDS, partKind } from '../plugins/kinds.ts';
import { includeUsualParts } from '../plugins/manifest.ts';
import { readServers } from '../servers.ts';
import { readToolLimit } from '../tool-lists.ts';
import { extensionsFolder, layout } from './plugin-layout.ts';
import { files } from './profile.ts';
import type { GeminiRule } from './ranking.ts';

const EXCLUDED: List = {
  key: 'excludeTools',
  guards: true,
  loosened: 'The extension no longer keeps this tool from the model',
  category: 'other',
};
const MIGRATED: List = {
  key: 'migratedTo',
  loosened: 'Updates of the extension come from this address',
  risk: 'medium',
  category: 'hook',
};

export const subagents: SourceKind<GeminiRule> = {
  format: frontMatter,
  onFault: 'tolerated',
  locations: files.subagents,
  read(root, reading) {
    readToolLimit(root.get('tools'), reading);
    readServers(root.get('mcpServers'), reading);
    readServers(root.get('mcp_servers'), reading);
  },
};

/** The folder of a linked extension holds only a note of where the extension is. */
function readInstallNote(note: Node, reading: Reading<GeminiRule>): void {
  const { plugin } = reading.source;
  const root = note.get('source')?.string?.replaceAll('\\', '/') ?? '';
  const isLink = note.get('type')?.value === 'link' && isAbsolute(root);
  if (isLink && plugin?.origin === 'installed') includeUsualParts({ ...plugin, root }, reading);
}

/** An override is a folder, with `!` before it to switch off. The last that matches decides. */
function isEnabledIn(name: string, context: Context): boolean {
  const text = context.file(`${extensionsFolder(machineOf(context))}/extension-enablement.json`);
  const overrides = valuesOf(jsonc.parse(text ?? '').root?.get(name, 'overrides'));
  const folder = `/${context.folder}/`.replace('//', '/');
  const last = overrides.findLast((rule) => matchesWildcard(rule.replace(/^!/, ''), folder));
  return !last?.startsWith('!');
}

export const plugins: PluginSupport = {
  layout,
  kinds: { ...SHARED_KINDS, agents: subagents, settings: partKind(readInstallNote) },
  readOwnKeys(manifest, reading) {
    reading.lists(manifest, [EXCLUDED, MIGRATED]);
  },
  isEnabled: ({ name, origin }, _, context) =>
    origin === 'installed' ? isEnabledIn(name, context) : undefined,
  howToDisable: (name) => `run: gemini extensions disable ${name}`,
};
