// The flags and variables by which Claude Code is given rights at its start.
import type { Node } from '../../formats/tree.ts';
import type { Verdict } from '../../model/grant.ts';
import type { Launcher, Option } from '../../model/launch.ts';
import type { Reading } from '../../model/reading.ts';
import { folderTarget } from '../../model/targets.ts';
import {
  PLUGIN_OPTION,
  chooses,
  lists,
  loadsJson,
  namesTools,
  redirects,
  sets,
  toolsIn,
  turnsOn,
} from '../launch-options.ts';
import { readServers } from '../servers.ts';
import { actionsWith } from './action.ts';
import { readSubagent } from './front-matter.ts';
import { HOOKS_OFF_VARIABLES, profile } from './profile.ts';
import { type ClaudeRule, readRule } from './rules.ts';
import { readSettings } from './settings.ts';
import { MODE } from './switches.ts';

const NO_HOOKS = 'No hook runs, so none can stop a call';

const rules = (names: Option['names'], effect: Verdict): Option<ClaudeRule> =>
  namesTools(names, (item, reading) =>
    readRule(item, item.string ?? '', effect, `permissions.${effect}`, reading),
  );

function readFolder(item: Node, reading: Reading<ClaudeRule>): void {
  const path = item.string ?? '';
  reading.rule(item, 'allow', {
    key: 'permissions.additionalDirectories',
    text: `--add-dir ${path}`,
    rule: { type: 'folder', path },
    targets: [folderTarget('read', path)],
  });
}

function readLimit(list: Node, reading: Reading<ClaudeRule>): void {
  if (list.items[0]?.value !== 'default') reading.limit(list, '--tools', 'other');
}

const shared = {
  allowed: rules(['--allowedTools', '--allowed-tools'], 'allow'),
  disallowed: rules(['--disallowedTools', '--disallowed-tools'], 'deny'),
  settings: loadsJson(['--settings'], 'settings', readSettings),
  servers: loadsJson<ClaudeRule>(['--mcp-config'], 'MCP servers', (item, reading) =>
    readServers(item.get('mcpServers'), reading),
  ),
};

export const launcher: Launcher<ClaudeRule> = {
  programs: profile.programs,
  housekeeping:
    /^(auth|auto-mode|config|doctor|install|mcp|migrate-installer|plugins?|setup-token|update|upgrade)$/,
  variables: [
    redirects('ANTHROPIC_BASE_URL'),
    ...HOOKS_OFF_VARIABLES.map((name) => turnsOn<ClaudeRule>([name], NO_HOOKS)),
  ],
  actions: actionsWith(shared),
  flags: [
    ...Object.values(shared),
    {
      names: ['--tools'],
      takes: 'several',
      items: (value) => [toolsIn(value)],
      read: readLimit,
    },
    { names: ['--add-dir'], takes: 'several', read: readFolder },
    loadsJson(['--agents'], 'subagents', (item, reading) => {
      for (const [owner, subagent] of item.members) readSubagent(subagent, reading.with({ owner }));
    }),
    lists(['--plugin-dir'], PLUGIN_OPTION),
    lists(['--plugin-url'], PLUGIN_OPTION),
    turnsOn(['--bare'], NO_HOOKS),
    turnsOn(['--safe-mode'], NO_HOOKS),
    turnsOn(['--allow-dangerously-skip-permissions'], 'Prompts can be turned off in the session'),
    chooses(['--permission-mode'], MODE),
    sets(['--dangerously-skip-permissions'], MODE, 'bypassPermissions'),
  ],
};
