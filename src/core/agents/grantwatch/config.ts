// Grantwatch's own settings in `.grantwatch/config.json`. The file is a source like any other, so that drift covers it.
import { didYouMean } from '../../base/wording.ts';
import { type Node, type Span, valuesOf } from '../../formats/tree.ts';
import type { Action } from '../../model/action.ts';
import type { List, Verdict } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { type RuleId, RULE_IDS } from '../../model/rule-ids.ts';
import type { Source } from '../../model/source.ts';

export interface Ignore {
  rule: RuleId;
  path?: string;
  /** The grant's text, as reports show it. */
  text?: string;
}

export interface Expectation {
  action: Action;
  verdicts: Verdict[];
  agents?: string[];
  reason?: string;
  source: Source;
  span: Span;
}

export interface Config {
  extraDangerousCommands: string[];
  exclude: string[];
  ignore: Ignore[];
  expect: Expectation[];
}

export const CONFIG_PATH = '.grantwatch/config.json';
export const CONFIG_VERSION = 1;
const EMPTY_CONFIG: Config = { extraDangerousCommands: [], exclude: [], ignore: [], expect: [] };

const ACTION_FIELDS = new Map([
  ['shell', ['command']],
  ['read', ['path']],
  ['edit', ['path']],
  ['fetch', ['url']],
  ['mcp', ['server', 'tool']],
]);
const VERDICTS = ['allow', 'ask', 'deny'];
const HIDES = 'Grantwatch no longer reports this, once the change is committed';
const LISTS: Record<keyof Config, List> = {
  exclude: { key: 'exclude', loosened: HIDES, category: 'other' },
  ignore: { key: 'ignore', loosened: HIDES, category: 'other' },
  extraDangerousCommands: {
    key: 'extraDangerousCommands',
    guards: true,
    loosened: HIDES,
    category: 'other',
  },
  expect: {
    key: 'expect',
    guards: true,
    loosened: 'This expectation is no longer checked',
    category: 'other',
  },
};

const configs = new WeakMap<Source, Config>();

export const configIn = (source: Source | undefined): Config =>
  (source && configs.get(source)) ?? EMPTY_CONFIG;

export function readConfig(root: Node, reading: Reading<never>, agentIds: readonly string[]): void {
  const complain = (node: Node, message: string): undefined =>
    void reading.source.problems.push({
      span: node.label,
      message,
      outcome: 'tolerated',
      usage: true,
    });
  const oneOf = (
    node: Node,
    what: string,
    known: readonly string[],
    name = node.string ?? '',
  ): boolean =>
    known.includes(name) ||
    (complain(node, `unknown ${what} "${name}".${didYouMean(name, known)}`) ?? false);
  const isText = (node: Node): boolean =>
    node.string !== undefined ||
    (complain(node, `${node.key ?? `each entry of ${node.parent?.key}`} must be a string`) ??
      false);
  const allOf = (node: Node | undefined, what: string, known: readonly string[]): boolean =>
    !node ||
    (node.kind === 'array' ? node.items : [node]).every(
      (each) => isText(each) && oneOf(each, what, known),
    );
  const checkKeys = (table: Node, known: string[]): boolean =>
    table.children.map((member) => oneOf(member, 'setting', known, member.key)).every(Boolean);
  const itemsOf = (key: keyof Config, kind: 'object' | 'string'): Node[] => {
    const list = root.get(key);
    if (list && list.kind !== 'array') complain(list, `${key} must be a list`);
    return (
      list?.items.filter(
        (item) =>
          (kind === 'object' ? item.kind === kind : item.string !== undefined) ||
          complain(
            item,
            `each entry of ${key} must be ${kind === 'object' ? 'an object' : 'a string'}`,
          ),
      ) ?? []
    );
  };
  const strings = (key: keyof Config): string[] =>
    itemsOf(key, 'string').map(
      (item) => (reading.entry(item, LISTS[key], item.string ?? ''), item.string ?? ''),
    );

  checkKeys(root, ['$schema', 'version', ...Object.keys(LISTS)]);
  const version = root.get('version');
  if (version && version.value !== CONFIG_VERSION) {
    complain(version, `version must be ${CONFIG_VERSION}; a higher one needs a newer Grantwatch`);
  }

  const ignore = itemsOf('ignore', 'object').flatMap((item): Ignore | [] => {
    const [rule, path, text] = [
      item.get('rule'),
      item.get('path')?.string,
      item.get('text')?.string,
    ];
    // A path or text that we skipped would widen the entry to every finding of its rule.
    if (!checkKeys(item, ['rule', 'path', 'text', 'reason']) || !item.children.every(isText)) {
      return [];
    }
    if (!rule) return complain(item, 'each entry of ignore needs a rule') ?? [];
    if (!oneOf(rule, 'rule', RULE_IDS)) return [];
    if (!item.get('reason')?.string?.trim()) {
      return complain(item, 'each entry of ignore needs a reason') ?? [];
    }
    reading.entry(item, LISTS.ignore, [rule.string, path, text].filter(Boolean).join(' '));
    return { rule: rule.string as RuleId, path, text };
  });

  const expect = itemsOf('expect', 'object').flatMap((item): Expectation | [] => {
    const [action, decision, agents] = [
      item.get('action'),
      item.get('decision'),
      item.get('agents'),
    ];
    if (!checkKeys(item, ['action', 'decision', 'agents', 'reason'])) return [];
    const kind = action?.get('kind');
    if (!action || !kind) {
      return (
        complain(
          action ?? item,
          'action must be like { "kind": "shell", "command": "…" }; the kinds are shell, read, edit, fetch and mcp',
        ) ?? []
      );
    }
    const fields =
      isText(kind) && oneOf(kind, 'kind', [...ACTION_FIELDS.keys()])
        ? ACTION_FIELDS.get(kind.string ?? '')
        : undefined;
    if (!fields) return [];
    const missing = fields.find((field) => !action.get(field)?.string);
    if (missing) {
      return (
        (checkKeys(action, ['kind', ...fields])
          ? complain(action, `this action needs a ${missing}`)
          : undefined) ?? []
      );
    }
    if (!decision?.strings.length) {
      return complain(item, 'decision must be allow, ask or deny, or a list of them') ?? [];
    }
    if (!allOf(decision, 'decision', VERDICTS) || !allOf(agents, 'agent', agentIds)) return [];
    reading.entry(
      item,
      LISTS.expect,
      `${fields.map((field) => action.get(field)?.string).join(' ')} is ${valuesOf(decision).join(' or ')}`,
    );
    return {
      action: action.plain() as Action,
      verdicts: valuesOf(decision) as Verdict[],
      agents: agents && valuesOf(agents),
      reason: item.get('reason')?.string,
      source: reading.source,
      span: action.extent,
    };
  });

  configs.set(reading.source, {
    extraDangerousCommands: strings('extraDangerousCommands'),
    exclude: strings('exclude'),
    ignore,
    expect,
  });
}
