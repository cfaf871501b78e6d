// The shapes in which clients list their rules. Each turns a setting's value into entries.
import { type Node, valuesOf } from '../../formats/tree.ts';
import { BoundedTest } from '../../matching/bounded.ts';
import { matchesWildcard, piecesOf } from '../../matching/wildcard.ts';
import type { Verdict } from '../../model/grant.ts';
import { membersAt } from '../../model/reading.ts';
import {
  type Meaning,
  type Syntax,
  anyCommand,
  firstWords,
  regexAnywhere,
  wildcard,
} from './patterns.ts';

export interface Entry {
  node: Node;
  effect: Verdict;
  text: string;
  /** Absent for a tool that runs no command. It throws for a regex that we cannot compile. */
  meaning?: () => Meaning;
  /** The rule that it is a part of, and that would match everything without it. */
  holder?: Node;
  unit?: Node;
}

export type Shape = (value: Node) => Entry[];

const VERDICTS = new Map<unknown, Verdict>([
  ['allow', 'allow'],
  ['ask', 'ask'],
  ['confirm', 'ask'],
  ['deny', 'deny'],
  ['reject', 'deny'],
]);

/** Captures the tool, and what is in its brackets if it has any. */
const TOOL_CALL = /^([^(]*)(?:\((.*)\))?$/s;
/** Captures the server, and the tool if one is named. */
const MCP_TOOL = /^mcp__(.+?)(?:__(.+))?$/;
/** `/body/` */
const SLASHED_REGEX = /^\/(.+)\/$/s;

/** `["git status"]` */
export const commands =
  (effect: Verdict, syntax: Syntax): Shape =>
  (list) =>
    list.strings.map((node) => ({
      node,
      effect,
      text: node.value,
      meaning: () => syntax(node.value),
    }));

/** `["Bash(git *)", "Edit"]`, where the shell has one of these names. */
export const toolCalls =
  (effect: Verdict, shells: readonly string[]): Shape =>
  (list) =>
    list.strings.map((node) => ({
      node,
      effect,
      text: node.value,
      meaning: toolCall(node.value, shells),
    }));

function toolCall(text: string, shells: readonly string[]): Entry['meaning'] {
  const [, tool = '', pattern = '*'] = TOOL_CALL.exec(text.trim()) ?? [];
  if (shells.includes(tool)) return () => firstWords(pattern.replace(/:\*$/, ' *'));

  const [, server, name = '*'] = MCP_TOOL.exec(tool) ?? [];
  return server
    ? () => ({ targets: [{ kind: 'mcp', server, pieces: piecesOf(name) }] })
    : undefined;
}

/** `true`, for every command. */
export const allCommands: Shape = (node) =>
  node.value === true
    ? [{ node, effect: 'allow', text: `${node.path.join('.')} = true`, meaning: anyCommand }]
    : [];

/** `"allow"` or another verdict, for every command. */
export const verdictOnAll: Shape = (node) => {
  const effect = VERDICTS.get(node.value);
  const text = `${node.path.join('.')} = ${JSON.stringify(node.value)}`;
  return effect ? [{ node, effect, text, meaning: anyCommand }] : [];
};

/** Zed's `[{"pattern": "^git", "case_sensitive": true}]` */
export const regexes =
  (effect: Verdict): Shape =>
  (list) =>
    list.items.flatMap((item): Entry | [] => {
      const node = item.get('pattern');
      const text = node?.string;
      if (!node || !text) return [];
      const isCaseSensitive = item.get('case_sensitive')?.value === true;
      return {
        node,
        unit: item,
        effect,
        text,
        meaning: () => regexAnywhere(text, isCaseSensitive),
      };
    });

/** Zed's `{"edit_file": {"default": "allow"}}`, for the tools other than the terminal. */
export const otherZedTools: Shape = (tools) =>
  tools.children.filter(({ key }) => key !== 'terminal').flatMap(entriesOfZedTool);

function entriesOfZedTool(tool: Node): Entry[] {
  const entriesAt = (key: string, shape: Shape): Entry[] => membersAt(tool, [key]).flatMap(shape);
  const entries = [
    ...entriesAt('default', verdictOnAll),
    ...entriesAt('always_allow', regexes('allow')),
    ...entriesAt('always_confirm', regexes('ask')),
    ...entriesAt('always_deny', regexes('deny')),
  ];
  return entries.map(({ node, unit, effect }) => {
    const text = node.key === 'pattern' ? `${tool.key}(${node.string})` : `${tool.key}`;
    return { node, unit, effect, text };
  });
}

/** Kilo Code's `"allow"`, `{"bash": "allow"}` or `{"bash": {"git *": "allow"}}` */
export const verdictTable: Shape = (table) => {
  if (table.kind === 'scalar') return verdictOnAll(table);
  return [...table.members].flatMap(([tool, setting]) =>
    (setting.kind === 'object' ? setting.children : [setting]).flatMap((node): Entry | [] => {
      const effect = VERDICTS.get(node.value);
      const pattern = node === setting ? '*' : (node.key ?? '*');
      const text = node === setting ? tool : `${tool}(${pattern})`;
      const meaning = matchesWildcard(tool, 'bash') ? () => wildcard(pattern) : undefined;
      return effect ? { node, effect, text, meaning } : [];
    }),
  );
};

interface Parts {
  effect: Verdict;
  /** The tool or the capability. */
  name: string;
  patterns: Node | undefined;
  /** Absent unless it is about commands. */
  syntax: Syntax | undefined;
  /** What follows the text of each entry. */
  suffix?: string;
}

/** One entry for each pattern of a rule. With no pattern, it is about all that the tool does. */
function entriesOfRule(
  rule: Node,
  { effect, name, patterns, syntax, suffix = '' }: Parts,
): Entry[] {
  if (!patterns) {
    return [{ node: rule, effect, text: name + suffix, meaning: syntax && (() => syntax('*')) }];
  }
  const whole = patterns.kind === 'array' ? { holder: rule } : { unit: rule };
  return patterns.strings.map((node) => ({
    node,
    effect,
    text: `${name}(${node.value})${suffix}`,
    meaning: syntax && (() => syntax(node.value)),
    ...whole,
  }));
}

const globOrRegex: Syntax = (pattern) => {
  const [, body] = SLASHED_REGEX.exec(pattern) ?? [];
  return body ? regexAnywhere(body, true) : wildcard(pattern);
};

/** Amp's `[{"tool": "Bash", "matches": {"cmd": "git *"}, "action": "allow"}]` */
export const ampRules: Shape = (list) =>
  list.items.flatMap((rule) => {
    const action = rule.get('action')?.value;
    // The program that it is handed to is read as one that runs by itself.
    const effect = action === 'delegate' ? 'ask' : VERDICTS.get(action);
    const name = rule.get('tool')?.string;
    if (!effect || !name) return [];

    const matchers = rule.get('matches')?.children ?? [];
    const isOfCommands =
      matchesWildcard(name.toLowerCase(), 'bash') && matchers.every(({ key }) => key === 'cmd');
    const syntax = isOfCommands ? globOrRegex : undefined;
    return entriesOfRule(rule, { effect, name, patterns: matchers[0], syntax });
  });

/** Kiro's `[{capability: shell, match: ["git *"], exclude: ["git push *"], effect: allow}]` */
export const kiroRules: Shape = (list) =>
  list.items.flatMap((rule) => {
    const effect = VERDICTS.get(rule.get('effect')?.value);
    const name = rule.get('capability')?.string;
    if (!effect || !name) return [];

    const excluded = valuesOf(rule.get('exclude'));
    const syntax = ['shell', 'builtin', 'all'].includes(name) ? except(excluded) : undefined;
    const suffix = excluded.length > 0 ? ` except ${excluded.join(', ')}` : '';
    return entriesOfRule(rule, { effect, name, patterns: rule.get('match'), syntax, suffix });
  });

function except(excluded: readonly string[]): Syntax {
  if (excluded.length === 0) return wildcard;
  const matches = (pattern: string, command: string): boolean =>
    matchesWildcard(pattern, command) || pattern === `${command} *`;
  return (pattern) => {
    const test = (command: string): boolean =>
      matches(pattern, command) && !excluded.some((each) => matches(each, command));
    return { ...wildcard(pattern), test: new BoundedTest(test, 0) };
  };
}
