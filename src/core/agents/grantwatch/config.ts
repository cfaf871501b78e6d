// Reads Grantwatch's own settings. The file is a source like any other, so that drift covers it.
import type { Node } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { type Source, inProject } from '../../model/source.ts';
import { SETTINGS, type Setting } from './settings.ts';
import { type Complaint, remark, unknownKeys } from './shape.ts';

export type { RecordedProtection } from './protection-setting.ts';
export type { Expectation } from './settings.ts';

type Settings = typeof SETTINGS;
export type Config = { [Key in keyof Settings]: ReturnType<Settings[Key]['read']>[] };

export const CONFIG_VERSION = 1;

function forEachSetting<T>(make: (key: string, setting: Setting) => T): Record<string, T> {
  const settings = Object.entries<Setting>(SETTINGS);
  return Object.fromEntries(settings.map(([key, setting]) => [key, make(key, setting)]));
}

const EMPTY_CONFIG = forEachSetting((): unknown[] => []) as Config;
const configs = new WeakMap<Source, Config>();

export const configIn = (source: Source | undefined): Config =>
  (source && configs.get(source)) ?? EMPTY_CONFIG;

export function readConfig(root: Node, reading: Reading<never>): void {
  complain(reading, unknownKeys(root, ['$schema', 'version', ...Object.keys(SETTINGS)]));

  const version = root.get('version');
  if (version && version.value !== CONFIG_VERSION) {
    const message = `version must be ${CONFIG_VERSION}; a higher one needs a newer Grantwatch`;
    complain(reading, [{ node: version, message }]);
  }

  const config = forEachSetting((key, setting) => readList(root, key, setting, reading));
  configs.set(reading.source, config as Config);
}

/** An entry with a fault is left out whole: an `ignore` without its path would hide far more. */
function readList(root: Node, key: string, setting: Setting, reading: Reading<never>): unknown[] {
  const list = root.get(key);
  if (!list) return [];
  if (list.kind !== 'array') complain(reading, [{ node: list, message: `${key} must be a list` }]);
  if (setting.projectOnly && !inProject(reading.source)) {
    complain(reading, [{ node: list, message: `${key} belongs in the settings of a project` }]);
  }

  const shape = setting.shape();
  const { guards, loosened, risk, covers } = setting;
  const row: List = { key, guards, loosened, risk, covers, category: 'other' };
  const values: unknown[] = [];
  for (const entry of list.items) {
    const complaints = shape.check(entry);
    complain(reading, complaints);
    if (complaints.length > 0) continue;

    reading.entry(entry, row, setting.show(entry), finePrintOf(entry));
    values.push(setting.read(entry, reading.source));
  }
  return values;
}

/** All that an entry says, but for its reason. */
function finePrintOf(entry: Node): string | undefined {
  if (entry.kind !== 'object') return undefined;
  return JSON.stringify({ ...(entry.plain() as object), reason: undefined });
}

function complain({ source }: Reading<never>, complaints: readonly Complaint[]): void {
  // Keys that are garbled by NUL bytes would only distract from the finding that names those.
  if (source.problems.some(({ cause }) => cause === 'nul-bytes')) return;

  for (const { node, message } of complaints) {
    source.problems.push({ span: node.label, message, outcome: 'tolerated', usage: true });
  }
}

/** What `schemas/config.json` holds. */
export const configSchema = (): object => ({
  $schema: 'http://json-schema.org/draft-07/schema#',
  $comment: 'Written by `npm run schema` from src/core/agents/grantwatch/settings.ts.',
  title: 'Grantwatch settings',
  type: 'object',
  additionalProperties: false,
  properties: {
    $schema: remark.schema,
    version: { const: CONFIG_VERSION },
    ...forEachSetting((_, setting) => ({
      description: setting.description,
      type: 'array',
      items: setting.shape().schema,
    })),
  },
});
