import { frontMatter } from '../../formats/index.ts';
import type { Node } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import type { PluginSupport } from '../../model/plugin.ts';
import type { Reading } from '../../model/reading.ts';
import { readScript, script } from '../opencode/code.ts';
import { SHARED_KINDS, partKind, switchedIn } from '../plugins/kinds.ts';
import { readPluginHooks } from '../plugins/manifest.ts';
import { readAllowedTools, readSkill, readToolLimits } from './front-matter.ts';
import { skillFormat } from './inline-commands.ts';
import { layout } from './plugin-layout.ts';
import type { ClaudeRule } from './rules.ts';

const MAIN_AGENT: List = {
  key: 'agent',
  loosened: "This agent of the plugin takes the place of Claude Code's own in every session",
  category: 'hook',
};

const DROPPED_IN: List = {
  key: 'plugin',
  loosened: 'A plugin in this folder loads with no install, and so do its hooks and servers',
  byHand: 'Delete the manifest, or move the plugin out of the skills folder.',
  risk: 'medium',
  category: 'hook',
};

/** Claude Code takes only these two of a plugin's settings. */
function readSettings(settings: Node, reading: Reading<ClaudeRule>): void {
  for (const name of settings.get('agent')?.strings ?? []) {
    reading.entry(name, MAIN_AGENT, name.value);
  }
  const statusLine = settings.get('subagentStatusLine');
  reading.with({ unit: statusLine }).program(statusLine?.get('command'), 'subagentStatusLine');
}

function readOwnKeys(manifest: Node, reading: Reading<ClaudeRule>): void {
  const { plugin } = reading.source;
  if (plugin?.origin === 'dropped-in') {
    reading.entry(manifest.get('name') ?? manifest, DROPPED_IN, plugin.name);
  }

  const settings = manifest.get('settings');
  if (settings) readSettings(settings, reading);
  for (const command of manifest.get('commands')?.members.values() ?? []) {
    readAllowedTools(command.get('allowedTools'), reading);
  }
}

const hooksModule = partKind((root, reading) => readScript('hooks module', root, reading), script);

/** Beside its hooks, the file can name code that Claude Code loads into itself. */
function readHooksFile(root: Node, reading: Reading<ClaudeRule>): void {
  readPluginHooks(root, reading);

  const { includes, plugin } = reading.source;
  for (const { value: path } of root.get('modules')?.strings ?? []) {
    includes.push({ path, kind: hooksModule, from: 'file', placement: { plugin } });
  }
}

const skill = partKind(readSkill, skillFormat);

export const plugins: PluginSupport = {
  layout,
  kinds: {
    ...SHARED_KINDS,
    hooks: partKind(readHooksFile),
    settings: partKind(readSettings),
    skills: skill,
    commands: skill,
    // Claude Code ignores the mode, hooks and servers of a plugin's subagent.
    agents: partKind(readToolLimits, frontMatter),
  },
  readOwnKeys,
  isEnabled({ name, origin }, settings) {
    if (origin !== 'dropped-in') return switchedIn(settings, 'enabledPlugins', name);
    return switchedIn(settings, 'enabledPlugins', `${name}@skills-dir`) ?? true;
  },
  howToDisable: (name) => `run: claude plugin disable ${name}`,
};
