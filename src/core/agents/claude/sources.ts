import { frontMatter, jsonc, strictJson } from '../../formats/index.ts';
import type { Node, Span } from '../../formats/tree.ts';
import { folderFrom, local, managed, project, systemFolder, user } from '../../model/folders.ts';
import type { List } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { readServers } from '../../model/server.ts';
import type { Location, Machine, SourceKind } from '../../model/source.ts';
import { readHooks } from '../hooks.ts';
import { type ClaudeRule, readRule } from './rules.ts';
import { LISTS, MODE, readMode, readSettings } from './settings.ts';

const configFolder = (machine: Machine): string =>
  folderFrom(machine, 'CLAUDE_CONFIG_DIR', '.claude');
const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/claude-code',
    darwin: '/Library/Application Support/ClaudeCode',
    windows: ['ProgramFiles', 'ClaudeCode'],
  });
const bothScopes =
  (...paths: string[]) =>
  (machine: Machine): Location[] =>
    paths.flatMap((path) => [
      project(`.claude/${path}`, true),
      user(`${configFolder(machine)}/${path}`, true),
    ]);

const DISALLOWED: List = {
  key: 'disallowedTools',
  guards: true,
  loosened: 'The subagent can use this tool',
  category: 'other',
};

const settings: SourceKind<ClaudeRule> = {
  format: strictJson,
  onFault: 'dropped',
  locations: (machine) => [
    project('.claude/settings.json'),
    local('.claude/settings.local.json'),
    user(`${configFolder(machine)}/settings.json`),
    managed(`${adminFolder(machine)}/managed-settings.json`),
    managed(`${adminFolder(machine)}/managed-settings.d/*.json`, 41),
  ],
  read: readSettings,
};

const unloadedSettings: SourceKind<ClaudeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: (machine) => [user(`${configFolder(machine)}/settings.local.json`, true)],
  read(root, reading) {
    const permissions = root.get('permissions');
    if (permissions) {
      reading.ignoredKey(
        permissions,
        'Claude Code loads this file only when it is started in the home folder itself',
        'move the rules to settings.json',
      );
    }
  },
};

/** Such a file is loaded with `--settings`, so its rules are not in force, but the MCP allowlist covers it. */
const otherSettings: SourceKind<ClaudeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: () => [project('.claude/settings*.json', true)],
  read: (root, reading) => readServers(root.get('mcpServers'), reading),
};

const servers: SourceKind<ClaudeRule> = {
  format: jsonc,
  onFault: 'dropped',
  sharedWith: ['copilot'],
  locations: (machine) => [
    project('.mcp.json'),
    managed(`${adminFolder(machine)}/managed-mcp.json`),
  ],
  // Plugins and Copilot CLI also accept the servers with no key around them.
  read: (root, reading) =>
    readServers(
      root.get('mcpServers') ??
        root.get('servers') ??
        (root.children.some((node) => node.get('command') ?? node.get('url')) ? root : undefined),
      reading,
    ),
};

const state: SourceKind<ClaudeRule> = {
  format: strictJson,
  onFault: 'dropped',
  locations: (machine) => [user(`${folderFrom(machine, 'CLAUDE_CONFIG_DIR', '.')}/.claude.json`)],
  read(root, reading) {
    const sections = [...(root.get('projects')?.members ?? [])].map(([folder, node]) => ({
      node,
      own: reading.with({ folder: folder.replaceAll('\\', '/') }),
    }));
    for (const { node, own } of [{ node: root, own: reading }, ...sections]) {
      readServers(node.get('mcpServers'), own);
      own.lists(
        node,
        LISTS.filter(({ category }) => category === 'mcp'),
      );
      for (const stray of [node.get('permissions'), node.get('allowedTools')]) {
        if (stray?.children.length) {
          own.ignoredKey(
            stray,
            'Claude Code ignores rules in this file',
            'move them to a settings.json',
          );
        }
      }
    }
  },
};

const subagent: SourceKind<ClaudeRule> = {
  format: frontMatter,
  onFault: 'tolerated',
  locations: bothScopes('agents/**/*.md'),
  read(root, reading) {
    const tools = root.get('tools');
    const members = toolsIn(tools, reading).map(({ text }) => text);
    if (tools && (members.length > 0 || tools.kind === 'array') && !members.includes('*')) {
      reading.limit(tools, 'tools', 'other', members);
    }
    for (const { node, text, span } of toolsIn(root.get('disallowedTools'), reading)) {
      reading.with({ span }).entry(node, DISALLOWED, text);
    }
    readMode(root.get('permissionMode'), reading, ['bypassPermissions'], {
      ...MODE,
      unset: 'default',
      loosened: 'The subagent asks less',
    });
    readHooks(root.get('hooks'), reading);
    const inline = root.get('mcpServers');
    for (const table of inline?.kind === 'array'
      ? inline.items.filter(({ kind }) => kind === 'object')
      : [inline]) {
      readServers(table, reading);
    }
    const stray = root.get('allowed-tools') ?? root.get('allowedTools');
    if (stray && !tools) {
      reading.slip(
        stray.keySpan ?? stray.span,
        'medium',
        stray.key ?? '',
        'a subagent ignores this key, and so has every tool',
        'spell it tools',
      );
    }
  },
};

const skill: SourceKind<ClaudeRule> = {
  format: frontMatter,
  onFault: 'tolerated',
  locations: bothScopes('commands/**/*.md', 'skills/*/SKILL.md'),
  read(root, reading) {
    for (const { node, text, span } of toolsIn(root.get('allowed-tools'), reading)) {
      readRule(node, text, 'allow', 'allowed-tools', reading, span);
    }
    readHooks(root.get('hooks'), reading);
    reading.misspelt(root, ['allowed-tools']);
  },
};

/** Tools come as a YAML list, or in one string with commas or spaces between them. */
function toolsIn(
  list: Node | undefined,
  { source }: Reading<ClaudeRule>,
): { node: Node; text: string; span: Span }[] {
  return (list?.strings ?? []).flatMap((node) => {
    let from = node.span.start;
    return [...node.value.matchAll(/[^\s,()[\]"']+(?:\((?:[^()]|\([^()]*\))*(?:\)|$))?/g)].map(
      ([text]) => {
        const start = source.text.indexOf(text, from);
        if (start < 0 || start >= node.span.end) return { node, text, span: node.span };
        return { node, text, span: { start, end: (from = start + text.length) } };
      },
    );
  });
}

export const kinds = [settings, unloadedSettings, otherSettings, servers, state, subagent, skill];
