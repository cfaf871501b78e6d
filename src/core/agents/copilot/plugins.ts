import { jsonc } from '../../formats/index.ts';
import type { Plugin, PluginSupport } from '../../model/plugin.ts';
import type { Source, SourceKind } from '../../model/source.ts';
import { SHARED_KINDS, switchedIn } from '../plugins/kinds.ts';
import { readLanguageServers } from '../plugins/programs.ts';
import { extensions } from './extensions.ts';
import { layout } from './plugin-layout.ts';
import { files } from './profile.ts';
import type { CopilotRule } from './read.ts';
import { customAgents, skills } from './skills.ts';

export const languageServers: SourceKind<CopilotRule> = {
  format: jsonc,
  onFault: 'dropped',
  locations: files.languageServers,
  read: readLanguageServers,
};

/** Many other programs have a `plugin.json` too. */
const AGENT_KEY = /"(mcpServers|lspServers|hooks|agents|skills|commands)"|agent-plugins\.org/;

const manifest: SourceKind = {
  ...SHARED_KINDS.manifest,
  mentionsAgents: (text) => AGENT_KEY.test(text),
};

/** Whether `config.json` has it as enabled. It lists the plugins that were copied. */
function isEnabledInState({ root }: Plugin, settings: readonly Source[]): boolean | undefined {
  const installed = settings.flatMap((source) => source.root?.get('installedPlugins')?.items ?? []);
  const own = installed.find(
    (entry) =>
      entry.get('cache_path')?.string?.replaceAll('\\', '/').toLowerCase() === root.toLowerCase(),
  );
  return own && own.get('enabled')?.value !== false;
}

export const plugins: PluginSupport = {
  layout,
  kinds: { ...SHARED_KINDS, manifest, skills, commands: skills, agents: customAgents, extensions },
  isEnabled: (plugin, settings) =>
    switchedIn(settings, 'enabledPlugins', plugin.name) ?? isEnabledInState(plugin, settings),
  howToDisable: (name) => `run: copilot plugin disable ${name}`,
};
