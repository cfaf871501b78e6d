// Subagents, skills and commands: Markdown files whose front matter can grant and run things.
import type { Node } from '../../formats/tree.ts';
import type { List, Switch } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { readHooks } from '../hooks.ts';
import { readServers } from '../servers.ts';
import { readToolLimit, toolsIn } from '../tool-lists.ts';
import { INLINE_KEY } from './inline-commands.ts';
import { type ClaudeRule, readRule } from './rules.ts';
import { readMode } from './settings.ts';
import { MODE } from './switches.ts';

const DISALLOWED: List = {
  key: 'disallowedTools',
  guards: true,
  loosened: 'The subagent can use this tool',
  category: 'other',
};

const MODEL_INVOKES: Switch = {
  key: 'disable-model-invocation',
  order: [true, false],
  unset: false,
  loosened: 'The model can invoke this by itself, where only a person could',
};

export function readSubagent(root: Node, reading: Reading<ClaudeRule>): void {
  readToolLimits(root, reading);

  const mode = { ...MODE, unset: 'default', loosened: 'The subagent asks less' };
  readMode(root.get('permissionMode'), reading, ['bypassPermissions'], mode);
  readHooks(root.get('hooks'), reading);

  const servers = root.get('mcpServers');
  const tables = servers?.kind === 'array' ? servers.items : [servers];
  for (const table of tables) if (table?.kind === 'object') readServers(table, reading);
}

export function readToolLimits(root: Node, reading: Reading<ClaudeRule>): void {
  const tools = root.get('tools');
  readToolLimit(tools, reading);

  for (const { node, text, span } of toolsIn(root.get('disallowedTools'), reading.source)) {
    reading.with({ span }).entry(node, DISALLOWED, text);
  }

  const stray = root.get('allowed-tools') ?? root.get('allowedTools');
  if (stray && !tools) {
    const detail = 'a subagent ignores this key, and so has every tool';
    reading.slip(stray.keySpan ?? stray.span, 'medium', stray.key ?? '', detail, 'spell it tools');
  }
}

export function readSkill(root: Node, reading: Reading<ClaudeRule>): void {
  readAllowedTools(root.get('allowed-tools'), reading);
  readHooks(root.get('hooks'), reading);
  reading.misspelt(root, ['allowed-tools']);

  const byPersonOnly = root.get(MODEL_INVOKES.key);
  if (String(byPersonOnly?.value) === 'true') reading.switch(byPersonOnly, MODEL_INVOKES, true);

  const inText = reading.with({ inline: true });
  for (const command of root.get(INLINE_KEY)?.items ?? []) inText.program(command, 'on invocation');
}

export function readAllowedTools(list: Node | undefined, reading: Reading<ClaudeRule>): void {
  for (const { node, text, span } of toolsIn(list, reading.source)) {
    readRule(node, text, 'allow', 'allowed-tools', reading, span);
  }
}
