import { wordList } from '../../base/collections.ts';
import { type Steps, oneByOne } from '../../base/steps.ts';
import { MAX_ENTRIES } from '../../formats/limits.ts';
import { type Node, valuesOf } from '../../formats/tree.ts';
import { boundedRegex } from '../../matching/bounded.ts';
import { regexShapes } from '../../matching/regex-shapes.ts';
import type { Pieces } from '../../matching/wildcard.ts';
import type { RuleGrant, Target, Verdict } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { prefixTargets, shellTargets } from '../../model/targets.ts';
import type { GeminiRule, Matcher } from './ranking.ts';
import { SHELL, kindOfTool, misnamed, toolTargets } from './tools.ts';

const VERDICTS = new Map<unknown, Verdict>([
  ['allow', 'allow'],
  ['ask_user', 'ask'],
  ['deny', 'deny'],
]);
const MODES = wordList('default autoEdit yolo plan');
const KEYS =
  wordList(`toolName decision priority commandPrefix commandRegex argsPattern mcpName modes interactive subagent toolAnnotations
  allowRedirection allowCommandSubstitution denyMessage deny_message name description`);

type Meaning = Partial<Pick<RuleGrant, 'targets' | 'dead' | 'inexact'>> &
  Pick<Matcher, 'prefix' | 'pattern'>;

export function* readPolicy(root: Node, reading: Reading<GeminiRule>): Steps<void> {
  const [list, stray] = [root.get('rule'), root.get('rules')];
  if (stray) {
    reading.ignoredKey(stray, 'Gemini CLI reads [[rule]], not [[rules]]', 'spell it [[rule]]');
  }
  if (list && list.kind !== 'array') {
    reading.problem(list, 'each rule starts with [[rule]], in double brackets');
  }
  yield* oneByOne(list?.items ?? [], (table) => readRule(table, reading));
}

function readRule(table: Node, reading: Reading<GeminiRule>): void {
  const [names, decision, priority, modes] = ['toolName', 'decision', 'priority', 'modes'].map(
    (key) => table.get(key),
  );
  const effect = VERDICTS.get(decision?.value);
  const level = priority?.value;
  if (valuesOf(names).length === 0) {
    reading.problem(table, 'every rule needs a toolName, even beside mcpName');
  }
  if (!effect) reading.problem(decision ?? table, 'decision must be allow, deny or ask_user');
  if (typeof level !== 'number' || !Number.isInteger(level) || level < 0 || level > 999) {
    reading.problem(priority ?? table, 'every rule needs a priority from 0 to 999');
  }
  if (valuesOf(modes).some((mode) => !MODES.includes(mode))) {
    reading.problem(modes ?? table, `modes must be among ${MODES.join(', ')}`);
  }
  for (const member of table.children.filter(({ key = '' }) => !KEYS.includes(key))) {
    reading.slip(
      member.label,
      'medium',
      member.key ?? '',
      'Gemini CLI drops this unknown key, so the rule covers more than it says',
      /^command_?(prefix|regex)/i.test(member.key ?? '')
        ? 'spell it commandPrefix or commandRegex'
        : undefined,
    );
  }
  if (!effect) return;

  const server = table.get('mcpName')?.string;
  const [prefixes, commandRegex, argsPattern] = [
    table.get('commandPrefix'),
    table.get('commandRegex'),
    table.get('argsPattern'),
  ];
  const applies =
    table.get('interactive')?.value !== false &&
    !table.get('subagent') &&
    !table.get('toolAnnotations');
  const shared = {
    type: 'policy',
    server,
    priority: Number(level ?? 0),
    modes: modes?.items.length ? valuesOf(modes) : undefined,
    allowsRedirects: table.get('allowRedirection')?.value === true,
    allowsSubstitution: table.get('allowCommandSubstitution')?.value === true,
  } as const;
  const tools = names?.strings ?? [];
  if (reading.source.grants.length + tools.length * (prefixes?.strings.length ?? 1) > MAX_ENTRIES) {
    return void reading.source.problems.push({
      span: table.label,
      message: `its tools and prefixes make more than ${MAX_ENTRIES} rules`,
      pastLimit: true,
    });
  }
  for (const name of tools) {
    const tool = name.value === 'ShellTool' ? SHELL : name.value;
    const variants: { node: Node; shown?: string; meaning: Meaning }[] = prefixes
      ? prefixes.strings.map((node) => ({
          node,
          shown: node.value,
          meaning: { prefix: node.value, targets: prefixTargets(node.value) },
        }))
      : [commandRegex ?? argsPattern].map((node) =>
          node?.string === undefined
            ? { node: name, meaning: { targets: toolTargets(tool, server) } }
            : {
                node,
                shown: `/${node.string}/`,
                meaning: patternMeaning(node.string, node === commandRegex, tool),
              },
        );
    for (const {
      node,
      shown,
      meaning: { prefix, pattern, ...rest },
    } of variants) {
      const text = `${server === undefined ? '' : `${server}: `}${tool}${shown === undefined ? '' : `(${shown})`}`;
      const dead =
        rest.dead ??
        (server === undefined ? misnamed(tool) : undefined) ??
        (prefix?.endsWith(' ') ? 'the space at its end makes it match nothing' : undefined) ??
        (/[^_]\*|\*./.test(tool) || (tool.endsWith('_*') && !tool.startsWith('mcp_'))
          ? 'only *, mcp_* and mcp_SERVER_* are wildcards'
          : prefix?.includes('*')
            ? '* is a literal character in commandPrefix'
            : undefined);
      const identity = JSON.stringify([text, shared, applies]);
      reading.rule(variants.length > 1 ? node : tools.length > 1 ? name : table, effect, {
        ...rest,
        key: 'rule',
        holder: table,
        test: pattern,
        text,
        identity,
        span: node.label,
        dead,
        ...(dead || !applies ? { targets: [] } : { rule: { ...shared, tool, prefix, pattern } }),
        concern:
          !dead && (!applies || !rest.targets?.length)
            ? { risk: 'low', reason: `Uses ${tool} without asking` }
            : undefined,
      });
    }
  }
}

function patternMeaning(source: string, isCommand: boolean, tool: string): Meaning {
  if (/\(\?<?[=!]|\\[1-9]/.test(source)) {
    return { dead: 'Gemini CLI uses RE2, which has no lookaround and no back-references' };
  }
  if (isCommand && /^\^|(?<!\\)\$$/.test(source) && !source.includes('|')) {
    return {
      dead: 'commandRegex is tried inside JSON, so ^ and $ never match: leave out ^, and write " for $',
    };
  }
  if (!isCommand && /^\^\w|^"\w+": /.test(source) && !source.includes('|')) {
    return {
      dead: 'argsPattern is tried against JSON with no spaces, such as {"command":"rm x"}, so this never matches',
    };
  }
  const body = source.replaceAll('(?P<', '(?<').replace('(?i)', '');
  const flags = source.includes('(?i)') ? 'i' : '';
  let regex: RegExp;
  try {
    regex = new RegExp(isCommand ? `"command":"(?:${body})` : body, flags);
  } catch {
    return { dead: 'this is not a valid regex' };
  }
  const values = regexShapes(regex).map(valueIn);
  const kind = kindOfTool(tool) ?? 'shell';
  const targets = values.flatMap((pieces): Target[] => {
    if (kind === 'shell') return shellTargets(pieces);
    if (kind === 'fetch') {
      return [
        {
          kind,
          pieces: /^https?:/.test(pieces[0] ?? '') ? pieces : ['https://example.com/', ...pieces],
        },
      ];
    }
    return [
      { kind: kind === 'read' ? 'read' : 'edit', glob: pieces.join('*').replace(/^\* ?/, '**/*') },
    ];
  });
  return { pattern: boundedRegex(regex), targets, inexact: true };
}

/** What a shape of the JSON arguments says about the value in them. */
const valueIn = (pieces: Pieces): Pieces =>
  pieces
    .join('\n')
    .replace(/^[^]*?"\w+":"/, '')
    .replace(/(?<!\\)"[^]*$/, '')
    .split('\n');
