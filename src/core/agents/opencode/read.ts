import type { Node } from '../../formats/tree.ts';
import { piecesOf } from '../../matching/wildcard.ts';
import type { Target } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { everything, shellTargets } from '../../model/targets.ts';
import type { ClientRule } from '../clients/decide.ts';
import { readClientServers } from '../clients/read.ts';

export function readConfig(root: Node, reading: Reading<ClientRule>): void {
  readClientServers(root.get('mcp'), reading);

  const permission = root.get('permission');
  if (permission?.string !== undefined) readVerdict(permission, '*', '*', reading);
  for (const [tool, setting] of permission?.members ?? []) readTool(tool, setting, reading);
}

/** A tool has a verdict, or a table of patterns with one each. */
function readTool(tool: string, setting: Node, reading: Reading<ClientRule>): void {
  if (setting.kind === 'object') {
    for (const node of setting.children) readVerdict(node, tool, node.key ?? '*', reading);
  } else {
    readVerdict(setting, tool, '*', reading);
  }
}

function readVerdict(
  node: Node,
  tool: string,
  pattern: string,
  reading: Reading<ClientRule>,
): void {
  const effect = node.value;
  if (effect !== 'allow' && effect !== 'ask' && effect !== 'deny') return;

  const named = { key: 'permission', text: pattern === '*' ? tool : `${tool}(${pattern})` };
  const targets = targetsOf(tool, pattern);
  if (targets) {
    reading.rule(node, effect, { ...named, targets, rule: targets });
  } else {
    const reason = `Uses ${tool} without asking`;
    reading.rule(node, effect, { ...named, concern: { risk: 'low', reason } });
  }
}

/** Undefined for a tool whose use is no action that we know. */
function targetsOf(tool: string, pattern: string): Target[] | undefined {
  switch (tool) {
    case '*':
      return [...everything.shell, ...everything.edit, ...everything.fetch];
    case 'bash': {
      // `git *` also matches `git` by itself.
      const bare = pattern.endsWith(' *') ? [[pattern.slice(0, -2)]] : [];
      return shellTargets(piecesOf(pattern), ...bare);
    }
    case 'edit':
      return [{ kind: 'edit', glob: pattern }];
    case 'webfetch':
      return pattern === '*' ? everything.fetch : [{ kind: 'fetch', pieces: piecesOf(pattern) }];
    default:
      return undefined;
  }
}
