// Names the plugin behind each file, and tells whether it is in force. That takes all the sources.
import {
  entryAt,
  foldersNamedIn,
  isMarketplace,
  nameOfEntry,
} from '../agents/plugins/marketplace.ts';
import { contains } from '../base/paths.ts';
import type { Span } from '../formats/tree.ts';
import type { Agent, Context } from '../model/agent.ts';
import { type Plugin, type PluginLabel, type Standing, isManifest } from '../model/plugin.ts';
import { type Source, inProject, isDropped } from '../model/source.ts';
import { policyAt } from '../model/subjects.ts';
import { mask } from '../secrets/mask.ts';

export class PluginStandings {
  private readonly namesByRoot = new Map<string, string>();
  private readonly marketplaces: Source[];
  private readonly settings = new Map<string, Source[]>();

  constructor(
    private readonly sources: readonly Source[],
    private readonly context: Context,
  ) {
    this.marketplaces = sources.filter((source) => isMarketplace(source) && inProject(source));
    for (const { plugin, root } of sources.filter(isManifest)) {
      const name = root?.get('name')?.string;
      if (plugin && name && !this.namesByRoot.has(plugin.root)) {
        this.namesByRoot.set(plugin.root, name);
      }
    }
  }

  /** A marketplace holds many plugins, so there the span tells which. */
  labelOf(source: Source, span?: Span): PluginLabel | undefined {
    const plugin = this.pluginAt(source, span);
    return plugin && { name: mask(plugin.name), standing: this.standingOf(plugin, source) };
  }

  labelsOf(sources: Iterable<Source>): Map<Source, PluginLabel> {
    const labels = new Map<Source, PluginLabel>();
    for (const source of sources) {
      const label = this.labelOf(source);
      if (label) labels.set(source, label);
    }
    return labels;
  }

  private pluginAt(source: Source, span: Span | undefined): Plugin | undefined {
    const { plugin } = source;
    if (!plugin) return undefined;

    if (isMarketplace(source)) {
      const entry = span && entryAt(source, span);
      return entry && { ...plugin, name: nameOfEntry(entry, plugin) };
    }
    if (plugin.origin === 'installed') return plugin;
    return { ...plugin, name: this.namesByRoot.get(plugin.root) ?? plugin.name };
  }

  private standingOf(plugin: Plugin, source: Source): Standing {
    if (plugin.origin === 'offered') {
      return this.isEnabledHere(plugin, source.agent) ? 'enabled' : 'offered';
    }
    const folder = source.folder ?? this.context.folder;
    const settings = this.settingsOf(source.agent, folder);
    const isEnabled = source.agent.plugins?.isEnabled(plugin, settings, this.context);
    return isEnabled ? 'enabled' : 'disabled';
  }

  /**
   * A marketplace of the project lists it, and settings switch it on from there. The user's own
   * count only where they name this very folder, since otherwise they mean an installed copy.
   */
  private isEnabledHere(plugin: Plugin, agent: Agent): boolean {
    const all = this.settingsOf(agent, this.context.folder);
    const namedFolders = all.flatMap(({ root }) => foldersNamedIn(root));

    return this.marketplaces.some(({ root, plugin: list }) => {
      if (!list || !contains(list.root, plugin.root)) return false;
      const isNamed = namedFolders.some(([, folder]) => folder === list.root);
      const settings = isNamed ? all : all.filter(inProject);
      const name = `${plugin.name}@${root?.get('name')?.string}`;
      return agent.plugins?.isEnabled({ ...plugin, name }, settings, this.context) === true;
    });
  }

  private settingsOf(agent: Agent, folder: string): Source[] {
    const key = `${agent.id} ${folder}`;
    let settings = this.settings.get(key);
    if (!settings) {
      const { sources } = policyAt(agent, this.sources, { ...this.context, folder });
      settings = sources.filter((source) => !isDropped(source));
      this.settings.set(key, settings);
    }
    return settings;
  }
}
