// Subagents, skills and commands: Markdown files whose front matter can grant and run things.
import type { Node, Span } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { readHooks } from '../hooks.ts';
import { readServers } from '../servers.ts';
import { type ClaudeRule, readRule } from './rules.ts';
import { readMode } from './settings.ts';
import { MODE } from './switches.ts';

interface NamedTool {
  node: Node;
  text: string;
  span: Span;
}

const DISALLOWED: List = {
  key: 'disallowedTools',
  guards: true,
  loosened: 'The subagent can use this tool',
  category: 'other',
};

/** A name, perhaps with a pattern in brackets that may itself hold one level of them. */
const TOOL = /[^\s,()[\]"']+(?:\((?:[^()]|\([^()]*\))*(?:\)|$))?/g;

export function readSubagent(root: Node, reading: Reading<ClaudeRule>): void {
  readToolLimits(root, reading);

  const mode = { ...MODE, unset: 'default', loosened: 'The subagent asks less' };
  readMode(root.get('permissionMode'), reading, ['bypassPermissions'], mode);
  readHooks(root.get('hooks'), reading);

  const servers = root.get('mcpServers');
  const tables = servers?.kind === 'array' ? servers.items : [servers];
  for (const table of tables) if (table?.kind === 'object') readServers(table, reading);
}

function readToolLimits(root: Node, reading: Reading<ClaudeRule>): void {
  const tools = root.get('tools');
  const members = toolsIn(tools, reading).map(({ text }) => text);
  const isGiven = members.length > 0 || tools?.kind === 'array';
  if (isGiven && !members.includes('*')) reading.limit(tools, 'tools', 'other', members);

  for (const { node, text, span } of toolsIn(root.get('disallowedTools'), reading)) {
    reading.with({ span }).entry(node, DISALLOWED, text);
  }

  const stray = root.get('allowed-tools') ?? root.get('allowedTools');
  if (stray && !tools) {
    const detail = 'a subagent ignores this key, and so has every tool';
    reading.slip(stray.keySpan ?? stray.span, 'medium', stray.key ?? '', detail, 'spell it tools');
  }
}

export function readSkill(root: Node, reading: Reading<ClaudeRule>): void {
  for (const { node, text, span } of toolsIn(root.get('allowed-tools'), reading)) {
    readRule(node, text, 'allow', 'allowed-tools', reading, span);
  }
  readHooks(root.get('hooks'), reading);
  reading.misspelt(root, ['allowed-tools']);
}

/** Tools come as a YAML list, or in one string with commas or spaces between them. */
function toolsIn(list: Node | undefined, { source }: Reading<ClaudeRule>): NamedTool[] {
  const tools: NamedTool[] = [];
  for (const node of list?.strings ?? []) {
    let from = node.span.start;
    for (const [text] of node.value.matchAll(TOOL)) {
      const start = source.text.indexOf(text, from);
      // Quoting or folding can keep it from standing in the file as it reads.
      const isVerbatim = start >= 0 && start < node.span.end;
      if (isVerbatim) from = start + text.length;
      tools.push({ node, text, span: isVerbatim ? { start, end: from } : node.span });
    }
  }
  return tools;
}
