import { wordList } from '../../base/collections.ts';
import type { Concern } from '../../base/risk.ts';
import { type Steps, oneByOne } from '../../base/steps.ts';
import { MAX_ENTRIES } from '../../formats/limits.ts';
import { type Node, type StringNode, isString, valuesOf } from '../../formats/tree.ts';
import type { RuleGrant, Verdict } from '../../model/grant.ts';
import { prefixTargets } from '../../model/targets.ts';
import { type DeadPart, patternMeaning } from './patterns.ts';
import type { GeminiReading, GeminiRule, Matcher } from './ranking.ts';
import { misnamed, toolNamed, toolTargets } from './tools.ts';

const VERDICTS = new Map<unknown, Verdict>([
  ['allow', 'allow'],
  ['ask_user', 'ask'],
  ['deny', 'deny'],
]);
const MODES = wordList('default autoEdit yolo plan');
const KEYS = wordList(`toolName decision priority commandPrefix commandRegex argsPattern mcpName
  modes interactive subagent toolAnnotations allowRedirection allowCommandSubstitution denyMessage
  deny_message name description`);
const MAX_PRIORITY = 999;
const NEAR_COMMAND_KEY = /^command_?(prefix|regex)/i;

/** What holds for every tool and prefix of one `[[rule]]`. */
interface RuleTable {
  table: Node;
  effect: Verdict;
  terms: Omit<Extract<GeminiRule, { type: 'policy' }>, 'tool'>;
  /** Whether it holds for every call in an interactive session, which is what we model. */
  applies: boolean;
}

/** One tool of a `[[rule]]`, with one of its prefixes or its pattern. Each is a grant. */
interface Variant {
  tool: string;
  /** The prefix or the pattern, else the tool's name. */
  node: Node;
  /** What stands in brackets after the tool. */
  shown?: string;
  meaning: Partial<Pick<RuleGrant, 'targets' | 'dead' | 'inexact'>> &
    Pick<Matcher, 'prefix' | 'pattern'> & { deadPart?: DeadPart };
}

export function* readPolicy(root: Node, reading: GeminiReading): Steps<void> {
  const stray = root.get('rules');
  if (stray) {
    reading.ignoredKey(stray, 'Gemini CLI reads [[rule]], not [[rules]]', 'spell it [[rule]]');
  }

  const list = root.get('rule');
  if (list && list.kind !== 'array') {
    reading.problem(list, 'each rule starts with [[rule]], in double brackets');
  }
  yield* oneByOne(list?.items ?? [], (table) => readRule(table, reading));
}

function readRule(table: Node, reading: GeminiReading): void {
  reportProblems(table, reading);
  reportUnknownKeys(table, reading);
  const effect = VERDICTS.get(table.get('decision')?.value);
  if (!effect) return;

  const names = table.get('toolName')?.strings ?? [];
  const prefixCount = table.get('commandPrefix')?.strings.length ?? 1;
  if (reading.source.grants.length + names.length * prefixCount > MAX_ENTRIES) {
    reading.source.problems.push({
      span: table.label,
      message: `its tools and prefixes make more than ${MAX_ENTRIES} rules`,
      pastLimit: true,
    });
    return;
  }

  const rule: RuleTable = { table, effect, terms: termsOf(table), applies: alwaysApplies(table) };
  for (const name of names) {
    const variants = variantsOf(name, rule);
    // A grant's node is the least that can be removed to revoke it.
    const toolNode = names.length > 1 ? name : table;
    for (const variant of variants) {
      addGrant(variants.length > 1 ? variant.node : toolNode, variant, rule, reading);
    }
  }
}

/** What makes Gemini CLI drop the whole file. */
function reportProblems(table: Node, reading: GeminiReading): void {
  if (valuesOf(table.get('toolName')).length === 0) {
    reading.problem(table, 'every rule needs a toolName, even beside mcpName');
  }

  const decision = table.get('decision');
  if (!VERDICTS.has(decision?.value)) {
    reading.problem(decision ?? table, 'decision must be allow, deny or ask_user');
  }

  const priority = table.get('priority');
  if (!isPriority(priority?.value)) {
    reading.problem(priority ?? table, `every rule needs a priority from 0 to ${MAX_PRIORITY}`);
  }

  const modes = table.get('modes');
  if (modes && valuesOf(modes).some((mode) => !MODES.includes(mode))) {
    reading.problem(modes, `modes must be among ${MODES.join(', ')}`);
  }
}

const isPriority = (value: unknown): boolean =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_PRIORITY;

function reportUnknownKeys(table: Node, reading: GeminiReading): void {
  for (const { key = '', label } of table.children) {
    if (KEYS.includes(key)) continue;
    const detail = 'Gemini CLI drops this unknown key, so the rule covers more than it says';
    const safer = NEAR_COMMAND_KEY.test(key) ? 'spell it commandPrefix or commandRegex' : undefined;
    reading.slip(label, 'medium', key, detail, safer);
  }
}

function termsOf(table: Node): RuleTable['terms'] {
  const modes = table.get('modes');
  // These go into a grant's identity in this order, and so into its id.
  return {
    type: 'policy',
    server: table.get('mcpName')?.string,
    priority: Number(table.get('priority')?.value ?? 0),
    modes: modes?.items.length ? valuesOf(modes) : undefined,
    allowsRedirects: table.get('allowRedirection')?.value === true,
    allowsSubstitution: table.get('allowCommandSubstitution')?.value === true,
  };
}

const alwaysApplies = (table: Node): boolean =>
  table.get('interactive')?.value !== false &&
  !table.get('subagent') &&
  !table.get('toolAnnotations');

function variantsOf(name: StringNode, { table, terms }: RuleTable): Variant[] {
  const tool = toolNamed(name.value);

  const prefixes = table.get('commandPrefix');
  if (prefixes) {
    return prefixes.strings.map((node) => ({
      tool,
      node,
      shown: node.value,
      meaning: { prefix: node.value, targets: prefixTargets(node.value) },
    }));
  }

  const key = table.get('commandRegex') ? 'commandRegex' : 'argsPattern';
  const node = table.get(key);
  if (isString(node)) {
    const meaning = patternMeaning(node.value, key, tool);
    return [{ tool, node, shown: `/${node.value}/`, meaning }];
  }

  return [{ tool, node: name, meaning: { targets: toolTargets(tool, terms.server) } }];
}

function addGrant(
  node: Node,
  variant: Variant,
  { table, effect, terms, applies }: RuleTable,
  reading: GeminiReading,
): void {
  const { tool } = variant;
  const { prefix, pattern, deadPart, ...meaning } = variant.meaning;
  const text = textOf(variant, terms.server);
  const dead = meaning.dead ?? whyDead(tool, terms.server, prefix);
  const fields = {
    ...meaning,
    key: 'rule',
    holder: table,
    test: pattern,
    text,
    identity: JSON.stringify([text, terms, applies]),
    span: variant.node.label,
    dead,
  };
  if (dead) {
    reading.rule(node, effect, { ...fields, targets: [] });
    return;
  }

  if (deadPart) {
    reading.slip(fields.span, effect === 'allow' ? 'low' : deadPart.risk, text, deadPart.detail);
  }

  const concern: Concern = { risk: 'low', reason: `Uses ${tool} without asking` };
  if (!applies) {
    reading.rule(node, effect, { ...fields, targets: [], concern });
    return;
  }

  reading.rule(node, effect, {
    ...fields,
    rule: { ...terms, tool, prefix, pattern },
    concern: meaning.targets?.length ? undefined : concern,
  });
}

function textOf({ tool, shown }: Variant, server?: string): string {
  const call = shown === undefined ? tool : `${tool}(${shown})`;
  return server === undefined ? call : `${server}: ${call}`;
}

/** Why Gemini CLI can never match the rule, if that is so. */
function whyDead(tool: string, server?: string, prefix?: string): string | undefined {
  const wrongName = server === undefined ? misnamed(tool) : undefined;
  if (wrongName) return wrongName;
  if (prefix?.endsWith(' ')) return 'the space at its end makes it match nothing';
  if (hasStrayStar(tool)) return 'only *, mcp_* and mcp_SERVER_* are wildcards';
  if (prefix?.includes('*')) return '* is a literal character in commandPrefix';
  return undefined;
}

function hasStrayStar(tool: string): boolean {
  const touchesName = /[^_]\*|\*./.test(tool);
  return touchesName || (tool.endsWith('_*') && !tool.startsWith('mcp_'));
}
