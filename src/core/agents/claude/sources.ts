import { portable } from '../../base/paths.ts';
import type { Steps } from '../../base/steps.ts';
import { frontMatter, jsonIn, jsonc, strictJson } from '../../formats/index.ts';
import type { Node } from '../../formats/tree.ts';
import type { Reading } from '../../model/reading.ts';
import type { SourceKind } from '../../model/source.ts';
import { loginKind } from '../logins.ts';
import { readServers } from '../servers.ts';
import { otherFiles } from '../unknown-files.ts';
import { readSkill, readSubagent } from './front-matter.ts';
import { skillFormat } from './inline-commands.ts';
import { readLaunchFile } from './launch-file.ts';
import { LISTS } from './lists.ts';
import { files, profile } from './profile.ts';
import type { ClaudeRule } from './rules.ts';
import { readSettings } from './settings.ts';

/** Past prompts are most of `~/.claude.json`. */
const stateJson = jsonIn({
  comments: false,
  trailingCommas: false,
  unread: ['projects', '*', 'history'],
});

export const kinds: SourceKind<ClaudeRule>[] = [
  { format: strictJson, onFault: 'dropped', locations: files.settings, read: readSettings },
  { format: jsonc, onFault: 'tolerated', locations: files.unloadedSettings, read: readUnloaded },
  { format: jsonc, onFault: 'tolerated', locations: files.otherSettings, read: readOtherSettings },
  {
    format: jsonc,
    onFault: 'dropped',
    sharedWith: ['copilot'],
    locations: files.servers,
    read: readServerFile,
  },
  { format: stateJson, onFault: 'dropped', locations: files.state, read: readState },
  { format: frontMatter, onFault: 'tolerated', locations: files.subagents, read: readSubagent },
  { format: skillFormat, onFault: 'tolerated', locations: files.skills, read: readSkill },
  loginKind(profile),
  { format: jsonc, onFault: 'tolerated', locations: files.previews, read: readLaunchFile },
  otherFiles(['.claude/*.json'], jsonc),
];

function readUnloaded(root: Node, reading: Reading<ClaudeRule>): void {
  const permissions = root.get('permissions');
  if (!permissions) return;
  reading.ignoredKey(
    permissions,
    'Claude Code loads this file only when it is started in the home folder itself',
    'move the rules to settings.json',
  );
}

/** Only `--settings` loads such a file. Its rules are not in force, but the allowlist covers it. */
function readOtherSettings(root: Node, reading: Reading<ClaudeRule>): void {
  readServers(root.get('mcpServers'), reading);
}

function readServerFile(root: Node, reading: Reading<ClaudeRule>): void {
  // Plugins and Copilot CLI also accept the servers with no key around them.
  const isBare = root.children.some((node) => node.get('command') ?? node.get('url'));
  const keyed = root.get('mcpServers') ?? root.get('servers');
  readServers(keyed ?? (isBare ? root : undefined), reading);
}

/** The top of `~/.claude.json` is for all projects, and each has a section of the same shape. */
function* readState(root: Node, reading: Reading<ClaudeRule>): Steps<void> {
  readStateSection(root, reading);
  for (const [folder, section] of root.get('projects')?.members ?? []) {
    readStateSection(section, reading.with({ folder: portable(folder, 'win32') }));
    yield;
  }
}

function readStateSection(section: Node, reading: Reading<ClaudeRule>): void {
  readServers(section.get('mcpServers'), reading);
  const serverLists = LISTS.filter(({ category }) => category === 'mcp');
  reading.lists(section, serverLists);

  for (const stray of [section.get('permissions'), section.get('allowedTools')]) {
    if (!stray?.children.length) continue;
    reading.ignoredKey(
      stray,
      'Claude Code ignores rules in this file',
      'move them to a settings.json',
    );
  }
}
