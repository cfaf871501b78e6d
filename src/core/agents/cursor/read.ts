import type { Node } from '../../formats/tree.ts';
import type { Verdict } from '../../model/grant.ts';
import { type Reading, at } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { type Syntax, serverAndTool } from '../clients/patterns.ts';
import type { ClientRule } from '../clients/rulebook.ts';
import { noteUnknownKey } from '../unknown-keys.ts';
import { CLI_FORMS, cliRule, command, host } from './patterns.ts';
import {
  CLI_MODE,
  CLI_SANDBOX,
  REVIEW_HINTS,
  RUN_MODE,
  SANDBOX_LISTS,
  SANDBOX_SWITCHES,
} from './switches.ts';

type CursorReading = Reading<ClientRule>;

interface EditorList {
  key: string;
  effect: Verdict;
  syntax: Syntax;
  /** The list of permissions.json that takes its place, even when empty. */
  replacedBy?: string;
}

export const CLI_LISTS = { allow: 'permissions.allow', deny: 'permissions.deny' } as const;

export const FILE_LISTS: EditorList[] = [
  { key: 'terminalAllowlist', effect: 'allow', syntax: command },
  { key: 'mcpAllowlist', effect: 'allow', syntax: serverAndTool },
];

export const DATABASE_LISTS: EditorList[] = [
  {
    key: 'yoloCommandAllowlist',
    effect: 'allow',
    syntax: command,
    replacedBy: 'terminalAllowlist',
  },
  { key: 'yoloCommandDenylist', effect: 'ask', syntax: command },
  { key: 'mcpAllowedTools', effect: 'allow', syntax: serverAndTool, replacedBy: 'mcpAllowlist' },
  { key: 'webFetchDomainAllowlist', effect: 'allow', syntax: host },
];

export function readCli(root: Node, reading: CursorReading): void {
  readCliList(root, 'allow', reading);
  readCliList(root, 'deny', reading);
  const ignored = inProject(reading.source)
    ? "a project's cli.json sets only permissions"
    : undefined;
  reading.with({ ignored }).switches(root, [CLI_MODE, CLI_SANDBOX]);
  reading.misspelt(root, ['permissions', CLI_MODE.key]);
  reading.misspelt(root.get('permissions'), Object.keys(CLI_LISTS), true);
  reading.duplicates(root.get('permissions'), at(root, CLI_LISTS.deny));
  noteOtherKeys(root, ['permissions', CLI_MODE.key, CLI_SANDBOX.key], reading);
}

function readCliList(root: Node, effect: keyof typeof CLI_LISTS, reading: CursorReading): void {
  const key = CLI_LISTS[effect];
  const list = at(root, key);
  reading.marker(list, key);

  for (const item of list?.strings ?? []) {
    const text = item.value;
    const meaning = cliRule(text);
    if (meaning) {
      reading.rule(item, effect, { key, text, ...meaning, rule: meaning.targets });
    } else if (effect === 'deny') {
      reading.rule(item, effect, { key, text, dead: `a rule is one of ${CLI_FORMS}` });
    } else {
      reading.notAudited(item, `this rule is none of ${CLI_FORMS}, so what it allows is not known`);
    }
  }
}

function readLists(root: Node, lists: readonly EditorList[], reading: CursorReading): void {
  for (const { key, effect, syntax } of lists) {
    reading.marker(root.get(key), key);
    for (const item of root.get(key)?.strings ?? []) {
      const meaning = syntax(item.value);
      reading.rule(item, effect, { key, text: item.value, ...meaning, rule: meaning.targets });
    }
  }
}

export function readPermissions(root: Node, reading: CursorReading): void {
  readLists(root, FILE_LISTS, reading);
  reading.lists(root, REVIEW_HINTS);
  const known = [...FILE_LISTS.map(({ key }) => key), 'autoRun'];
  reading.misspelt(root, known);
  for (const stray of root.children.filter(({ key = '' }) => /^\w*deny/i.test(key))) {
    reading.ignoredKey(stray, 'this file has no deny list', 'use the gate, or a hook');
  }
  noteOtherKeys(root, known, reading);
}

export function readSandbox(root: Node, reading: CursorReading): void {
  reading.switches(root, SANDBOX_SWITCHES);
  reading.lists(root, SANDBOX_LISTS);
  noteOtherKeys(
    root,
    [...SANDBOX_SWITCHES, ...SANDBOX_LISTS].map(({ key }) => key),
    reading,
  );
}

/** Only the top level is looked at. `known` are dotted keys. */
function noteOtherKeys(root: Node, known: readonly string[], reading: CursorReading): void {
  for (const [name, member] of root.members) {
    if (!known.some((key) => key.split('.')[0] === name)) noteUnknownKey(member, name, reading);
  }
}

export function readState(root: Node, reading: CursorReading): void {
  reading.switches(root, [RUN_MODE]);
  readLists(root, DATABASE_LISTS, reading);
}
