// The parts of a plugin that every agent reads alike.
import { type Format, jsonIn, jsonc } from '../../formats/index.ts';
import type { Part } from '../../model/plugin.ts';
import type { Source, SourceKind } from '../../model/source.ts';
import { readManifest, readPluginHooks, readPluginServers } from './manifest.ts';
import { readMarketplace } from './marketplace.ts';
import { readLanguageServers, readMonitors } from './programs.ts';

/** It has no locations of its own, since only a manifest above it makes a file a part. */
export function partKind<R>(read: SourceKind<R>['read'], format: Format = jsonc): SourceKind<R> {
  return { format, onFault: 'tolerated', locations: () => [], read };
}

const LIST = { comments: true, trailingCommas: true, listKey: 'monitors' };
const monitorList = jsonIn(LIST);

export const SHARED_KINDS = {
  marketplace: partKind(readMarketplace),
  manifest: partKind((root, reading) => readManifest(root, reading, reading.source.plugin)),
  hooks: partKind(readPluginHooks),
  servers: partKind(readPluginServers),
  languageServers: partKind(readLanguageServers),
  monitors: partKind(readMonitors, monitorList),
} satisfies Partial<Record<Part, SourceKind>>;

/** What the strongest of the settings has under these keys, if any says true or false. */
export function switchedIn(settings: readonly Source[], ...keys: string[]): boolean | undefined {
  const values = settings.map(({ root }) => root?.get(...keys)?.value);
  return values.findLast((value) => typeof value === 'boolean');
}
