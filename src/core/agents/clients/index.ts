import { join } from '../../base/paths.ts';
import { type Format, jsonc } from '../../formats/index.ts';
import type { Node } from '../../formats/tree.ts';
import { matchesPieces, matchesWildcard, piecesOf } from '../../matching/wildcard.ts';
import type { Action } from '../../model/action.ts';
import {
  type Agent,
  type Decide,
  type Decision,
  byDefault,
  byGrant,
  depending,
  strictest,
} from '../../model/agent.ts';
import { project, user } from '../../model/folders.ts';
import type { Grant, Target } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { readServers } from '../../model/server.ts';
import type { Machine, SourceKind } from '../../model/source.ts';
import { everything, shellTargets, toolTarget } from '../../model/targets.ts';
import { parseScript } from '../../shell/parse.ts';
import { liveRules } from '../merging.ts';
import { CLIENTS, type Client } from './table.ts';

/** These clients have not been measured, so a rule is taken to match just what it says. */
type ClientRule = readonly Target[];

function agentOf(client: Client): Agent<ClientRule> {
  const kind = (
    format: Format,
    projectPaths: string[],
    userPaths: (machine: Machine) => string[],
  ): SourceKind<ClientRule> => ({
    format,
    onFault: 'tolerated',
    locations: (machine) => [
      ...projectPaths.map((path) => project(path)),
      ...userPaths(machine).map((path) => user(join(machine.home, path))),
    ],
    read: (root, reading) => read(client, root, reading),
  });
  const { id, name, project: paths = [], other } = client;
  const kinds = [
    kind(jsonc, paths, client.user ?? (() => paths)),
    ...(other ? [kind(other.format, other.project, () => other.user)] : []),
  ];
  return {
    id,
    name,
    kinds,
    actions: id === 'opencode' ? ['shell', 'edit', 'fetch', 'mcp'] : ['mcp'],
    additive: id !== 'opencode',
    compile,
  };
}

function read(
  { id, key = 'mcpServers', approves, switches = [] }: Client,
  root: Node,
  reading: Reading<ClientRule>,
): void {
  readServers(root.get(key), reading, (node, own, server) => {
    const list =
      approves === undefined ? undefined : (node.get(approves) ?? node.get('alwaysAllow'));
    const approve = (item: Node, tool?: string): void => {
      const targets = [toolTarget(server, tool)];
      own.rule(item, 'allow', {
        key: approves ?? '',
        text: `${server}: ${tool ?? 'every tool'}`,
        targets,
        rule: targets,
      });
    };
    if (list?.value === true) approve(list);
    for (const item of list?.items ?? []) {
      if (item.string !== undefined) approve(item, item.string === '*' ? undefined : item.string);
    }
    for (const item of node.get('disabledTools')?.strings ?? []) {
      const targets = [toolTarget(server, item.value)];
      own.rule(item, 'deny', {
        key: 'disabledTools',
        text: `${server}: ${item.value}`,
        targets,
        rule: targets,
      });
    }
  });
  reading.switches(root, switches);
  if (id === 'opencode') readPermissions(root.get('permission'), reading);
}

/** opencode gives each tool a verdict, or a table of patterns with one each. */
function readPermissions(table: Node | undefined, reading: Reading<ClientRule>): void {
  for (const [tool, setting] of table?.string === undefined
    ? (table?.members ?? [])
    : [['*', table] as const]) {
    for (const node of setting.kind === 'object' ? setting.children : [setting]) {
      const effect = node.value;
      if (effect !== 'allow' && effect !== 'ask' && effect !== 'deny') continue;
      const pattern = node === setting ? '*' : (node.key ?? '*');
      const byTool: Record<string, Target[]> = {
        '*': [...everything.shell, ...everything.edit, ...everything.fetch],
        bash: shellTargets(
          piecesOf(pattern),
          ...(pattern.endsWith(' *') ? [[pattern.slice(0, -2)]] : []),
        ),
        edit: [{ kind: 'edit', glob: pattern }],
        webfetch:
          pattern === '*' ? everything.fetch : [{ kind: 'fetch', pieces: piecesOf(pattern) }],
      };
      const targets = Object.hasOwn(byTool, tool) ? byTool[tool] : undefined;
      const meaning = targets
        ? { targets, rule: targets }
        : { concern: { risk: 'low', reason: `Uses ${tool} without asking` } as const };
      reading.rule(node, effect, {
        key: 'permission',
        text: pattern === '*' ? tool : `${tool}(${pattern})`,
        ...meaning,
      });
    }
  }
}

function covers(target: Target, action: Action): boolean {
  if (action.kind === 'mcp') {
    return (
      target.kind === 'mcp' &&
      target.server === action.server &&
      matchesPieces(target.pieces, action.tool)
    );
  }
  if (target.kind !== action.kind) return false;
  if ('glob' in target) {
    return (
      'path' in action && matchesWildcard(target.glob.replace(/^\.?\/\*\*$/, '*'), action.path)
    );
  }
  return (
    target === everything.fetch[0] ||
    matchesPieces(
      target.pieces,
      'command' in action ? action.command : 'url' in action ? action.url : '',
    )
  );
}

function compile(grants: readonly Grant<ClientRule>[]): Decide {
  const rules = liveRules(grants);
  const off = grants.findLast((grant) => grant.role === 'switch');
  const decide = (action: Action): Decision => {
    const stopped =
      action.kind === 'mcp'
        ? grants.findLast((grant) => grant.role === 'server' && grant.owner === action.server)
        : undefined;
    if (stopped?.role === 'server' && stopped.server.disabled) return byGrant('deny', stopped);
    const last = rules.findLast(({ rule }) => rule.some((target) => covers(target, action)));
    if (last) return byGrant(last.effect, last);
    return off?.role === 'switch' && off.value === true
      ? byGrant('allow', off)
      : depending(
          byDefault('ask', 'no rule approves it'),
          'the defaults of the client, and approvals that it keeps elsewhere',
        );
  };
  return (action) => {
    const parts =
      action.kind === 'shell'
        ? parseScript(action.command).commands.filter(({ words }) => words.length > 0)
        : [];
    return (
      strictest(
        parts.map(({ text }) => ({ ...decide({ kind: 'shell', command: text }), part: text })),
      ) ?? decide(action)
    );
  };
}

export const clients = CLIENTS.map(agentOf);
