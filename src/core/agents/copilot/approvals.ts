// What a person has approved for one folder, in permissions-config.json.
import { wordSet } from '../../base/collections.ts';
import { isAbsolute } from '../../base/paths.ts';
import type { Node, StringNode } from '../../formats/tree.ts';
import { everything, folderTarget, prefixTargets, toolTarget } from '../../model/targets.ts';
import { TWO_WORD_PROGRAMS } from './commands.ts';
import type { CopilotReading } from './read.ts';

const KEY = 'tool_approvals';
/** Kinds of approval that are about no action of ours. */
const OTHER_KINDS = wordSet(
  'read memory mcp-sampling custom-tool extension-management extension-permission-access url',
);

const kindOf = (approval: Node): string => approval.get('kind')?.string ?? '';

const isKnown = (kind: string): boolean =>
  ['commands', 'write', 'mcp'].includes(kind) || OTHER_KINDS.has(kind);

export function readLocation(section: Node, reading: CopilotReading): void {
  const approvals = section.get(KEY)?.items ?? [];
  const unknown = approvals.find((approval) => !isKnown(kindOf(approval)));
  if (unknown) reading.problem(unknown, 'this kind of approval is unknown');

  for (const approval of approvals) readApproval(approval, reading);
  for (const item of section.get('allowed_directories')?.strings ?? []) readFolder(item, reading);
}

function readApproval(approval: Node, reading: CopilotReading): void {
  const kind = kindOf(approval);
  const server = approval.get('serverName')?.string ?? '';
  if (kind === 'commands') {
    const items = approval.get('commandIdentifiers')?.strings ?? [];
    for (const item of items) readCommand(item, reading);
  } else if (kind === 'write') {
    reading.rule(approval, 'allow', {
      key: KEY,
      text: 'write',
      targets: everything.edit,
      rule: { type: 'write' },
    });
  } else if (kind === 'mcp') {
    const tool = approval.get('toolName')?.string;
    const subject = tool ?? 'every tool';
    reading.rule(approval, 'allow', {
      key: KEY,
      text: `${server}: ${subject}`,
      targets: [toolTarget(server, tool)],
      rule: { type: 'tool', server, tool },
    });
  } else if (OTHER_KINDS.has(kind)) {
    reading.rule(approval, 'allow', {
      key: KEY,
      text: `${kind} ${server}`.trim(),
      concern: { risk: 'low', reason: `Approves ${kind} without asking` },
    });
  }
}

function readCommand(item: StringNode, reading: CopilotReading): void {
  const orLonger = item.value.endsWith(':*');
  const identifier = orLonger ? item.value.slice(0, -2) : item.value;
  const dead = whyDead(identifier, orLonger);
  const meaning = dead
    ? { dead }
    : {
        targets: prefixTargets(identifier),
        rule: { type: 'command', identifier, orLonger } as const,
      };
  reading.rule(item, 'allow', { key: KEY, category: 'terminal', text: item.value, ...meaning });
}

function whyDead(identifier: string, orLonger: boolean): string | undefined {
  if (identifier.includes('*')) return 'the only wildcard is :* at the end';

  const words = identifier.split(' ');
  const length = TWO_WORD_PROGRAMS.has(words[0] ?? '') ? 2 : 1;
  if (words.length > length) {
    const compared = words.slice(0, length).join(' ');
    return `Copilot CLI compares only "${compared}", so a longer entry never matches`;
  }
  if (words.length < length && !orLonger) return `name a subcommand, or write ${identifier}:*`;
  return undefined;
}

function readFolder(item: StringNode, reading: CopilotReading): void {
  const path = item.value.replaceAll('\\', '/');
  const meaning = isAbsolute(path)
    ? { rule: { type: 'folder', path } as const, targets: [folderTarget('read', path)] }
    : { dead: 'the path must be absolute; ~ is not expanded' };
  reading.rule(item, 'allow', {
    key: 'allowed_directories',
    category: 'file',
    text: `allowed_directories: ${item.value}`,
    ...meaning,
  });
}
