// The lists of tools in settings.json, with entries such as `run_shell_command(git status)`.
import type { Concern } from '../../base/risk.ts';
import { type Node, type StringNode, isString, valuesOf } from '../../formats/tree.ts';
import type { Verdict } from '../../model/grant.ts';
import { at } from '../../model/reading.ts';
import { prefixTargets } from '../../model/targets.ts';
import { type GeminiReading, type GeminiRule, OUTSIDE_PLAN, RANKS } from './ranking.ts';
import { CLASS_NAMES, FREE_TOOLS, SHELL, misnamed, toolNamed, toolTargets } from './tools.ts';

interface ToolList {
  key: string;
  effect: Verdict;
  rank: number;
  modes?: readonly string[];
}

const ALLOWED: ToolList = { key: 'tools.allowed', effect: 'allow', rank: RANKS.allowed };
const CONFIRMED: ToolList = {
  key: 'tools.confirmationRequired',
  effect: 'ask',
  rank: RANKS.confirm,
};
const CORE: ToolList = {
  key: 'tools.core',
  effect: 'allow',
  rank: RANKS.core,
  modes: OUTSIDE_PLAN,
};

/** `name(arguments)` */
const WITH_ARGUMENTS = /^([^()]+)\((.*)\)$/s;

export function readToolLists(root: Node, reading: GeminiReading): void {
  for (const list of [ALLOWED, CONFIRMED, CORE]) readList(root, list, reading);
  for (const item of at(root, 'tools.exclude')?.strings ?? []) readExclusion(item, reading);
}

/** An item of `--allowed-tools`. */
export function readAllowedTool(item: Node, reading: GeminiReading): void {
  if (isString(item)) readEntry(item, ALLOWED, item, reading);
}

function readList(root: Node, list: ToolList, reading: GeminiReading): void {
  const node = at(root, list.key);
  if (!node) return;
  if (node.kind !== 'array') {
    reading.ignoredKey(node, 'Gemini CLI ignores this key unless it is a list');
    return;
  }

  if (list === CORE) {
    const names = valuesOf(node).map((entry) => entry.replace(/\(.*/s, ''));
    reading.limit(node, list.key, 'other', names);
  } else {
    reading.marker(node, list.key);
  }
  for (const item of node.strings) readEntry(item, list, root, reading);
}

function readEntry(item: StringNode, list: ToolList, root: Node, reading: GeminiReading): void {
  const { key, effect, rank, modes } = list;
  const text = item.value;
  const [, name = text, args] = WITH_ARGUMENTS.exec(text) ?? [];
  const tool = toolNamed(name);

  const wrongName = whyNoName(args, list) ?? whyMisnamed(tool, list, root);
  if (wrongName) {
    reading.rule(item, effect, { key, text, dead: wrongName });
    return;
  }

  const prefix = tool === SHELL ? args : undefined;
  const rule: GeminiRule = { type: 'setting', rank, tool, prefix, modes };
  if (prefix?.includes('*')) {
    const meant = prefix.replace(/[ :]?\*/g, '');
    const dead = `* is a literal character here, so no real command matches: write ${SHELL}(${meant})`;
    reading.rule(item, effect, { key, text, rule, category: 'terminal', dead });
    return;
  }

  const targets = prefix === undefined ? toolTargets(tool) : prefixTargets(prefix);
  const concern = targets.length > 0 ? undefined : concernAbout(tool);
  reading.rule(item, effect, { key, text, rule, targets, concern });
  if (args !== undefined && tool !== SHELL) {
    reading.slip(
      item.span,
      'medium',
      text,
      `the part in brackets is dropped, so this covers every call of ${tool}`,
      'use a policy rule with argsPattern',
    );
  }
}

/** For a tool whose calls are no action that `decide` knows. */
const concernAbout = (tool: string): Concern => ({
  risk: FREE_TOOLS.has(tool) ? 'safe' : 'low',
  reason: `Uses ${tool} without asking`,
});

/** One list takes the whole entry for the name of a tool, brackets and all. */
function whyNoName(args: string | undefined, list: ToolList): string | undefined {
  if (list !== CONFIRMED || args === undefined) return undefined;
  return `${list.key} takes no arguments: to be asked about some calls, use a policy rule with ask_user`;
}

function whyMisnamed(tool: string, list: ToolList, root: Node): string | undefined {
  const mcpName = list === ALLOWED ? fullMcpName(tool, root) : undefined;
  const fullName = CLASS_NAMES.get(tool) ?? mcpName;
  return fullName ? `in this list the tool is named ${fullName}` : misnamed(tool);
}

/** Only `includeTools` tells the bare name of an MCP tool from an unknown built-in tool. */
function fullMcpName(tool: string, root: Node): string | undefined {
  const isBuiltIn =
    toolTargets(tool).length > 0 ||
    FREE_TOOLS.has(tool) ||
    [...CLASS_NAMES.values()].includes(tool);
  if (isBuiltIn) return undefined;

  const servers = root.get('mcpServers')?.children;
  const server = servers?.find((each) => valuesOf(each.get('includeTools')).includes(tool));
  return server && `mcp_${server.key}_${tool}`;
}

function readExclusion(item: StringNode, reading: GeminiReading): void {
  const tool = CLASS_NAMES.get(item.value) ?? item.value;
  const entry = { key: 'tools.exclude', text: item.value };
  const dead = tool.includes('(')
    ? 'tools.exclude takes no arguments: to refuse one command, use a policy rule with commandPrefix'
    : misnamed(tool);
  if (dead) {
    reading.rule(item, 'deny', { ...entry, dead });
    return;
  }
  const rule: GeminiRule = { type: 'removal', tool };
  reading.rule(item, 'deny', { ...entry, rule, targets: toolTargets(tool) });
}
