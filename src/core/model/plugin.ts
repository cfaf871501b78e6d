// A plugin or extension: a folder whose files an agent loads together, once it is switched on.
import { below, dirname } from '../base/paths.ts';
import type { Node } from '../formats/tree.ts';
import type { Masked } from '../secrets/mask.ts';
import type { Context } from './agent.ts';
import type { Reading } from './reading.ts';
import type { Machine, Source, SourceKind } from './source.ts';

export type Part =
  | 'marketplace'
  | 'manifest'
  | 'hooks'
  | 'servers'
  | 'languageServers'
  | 'monitors'
  | 'settings'
  | 'skills'
  | 'commands'
  | 'agents'
  | 'extensions';

/** What a file's place tells of the plugin that it belongs to. */
export interface Plugin {
  /** The name of its folder, with `@MARKETPLACE` where it was installed from one. */
  name: string;
  root: string;
  /** It merely lies in a repository, was installed by the agent, or loads from where it lies. */
  origin: 'offered' | 'installed' | 'dropped-in';
  /** Its folder is named for its version, so an update moves all its files. */
  isVersion?: boolean;
}

export type Standing = 'enabled' | 'disabled' | 'offered';

/** A plugin as people are told of it. */
export interface PluginLabel {
  name: Masked;
  standing: Standing;
}

/** Where an agent keeps the user's plugins. */
export interface Shelf {
  folder: string;
  /** What the folders on the way down to a plugin are named for. */
  levels: readonly ('marketplace' | 'name' | 'version')[];
  origin: 'installed' | 'dropped-in';
  /** The file that tells which versions are installed. */
  registry?: string;
  /** It holds copies of marketplaces, of which only the list is loaded. */
  listsOnly?: boolean;
}

/** Plain data, since the hook reads it. */
export interface PluginLayout {
  /** The manifests that make a folder of a repository a plugin for this agent. */
  marks: readonly string[];
  /** Where each part is when the manifest says nothing, relative to the plugin. */
  parts: Readonly<Partial<Record<Part, readonly string[]>>>;
  shelves(machine: Machine): Shelf[];
  /** The folder of a project in which a plugin loads with no install. */
  dropIn?: string;
}

export interface PluginSupport {
  layout: PluginLayout;
  kinds: Readonly<Partial<Record<Part, SourceKind>>>;
  /** Reads the keys of a manifest that only this agent knows. */
  readOwnKeys?(manifest: Node, reading: Reading<unknown>): void;
  /** Whether it is switched on, if anything says so. `settings` come weakest first. */
  isEnabled(plugin: Plugin, settings: readonly Source[], context: Context): boolean | undefined;
  howToDisable(name: string): string;
}

export const describePlugin = ({ name, standing }: PluginLabel): string =>
  `plugin ${name}, ${standing === 'offered' ? 'only offered' : standing}`;

/** Whether `path` is the same file of the same plugin, in whichever version. */
export function isVersionOf({ plugin, path: own }: Source, path: string): boolean {
  if (!plugin?.isVersion) return false;
  const withVersion = below(dirname(plugin.root), path);
  return withVersion?.slice(withVersion.indexOf('/') + 1) === below(plugin.root, own);
}

export const isManifest = ({ agent, kind }: Source): boolean =>
  kind === agent.plugins?.kinds.manifest;
