// The lists that `.grantwatch/config.json` may hold. Its checks, its type and its schema follow
// from `SETTINGS`, so a new key is one entry there. `npm run schema` then writes the schema.
import type { Risk } from '../../base/risk.ts';
import { type Node, type Span, valuesOf } from '../../formats/tree.ts';
import { matchesWildcard } from '../../matching/wildcard.ts';
import type { Action } from '../../model/action.ts';
import type { Verdict } from '../../model/grant.ts';
import { type RuleId, RULE_IDS } from '../../model/rule-ids.ts';
import type { Source } from '../../model/source.ts';
import { agents } from '../index.ts';
import { accepted } from './acceptance-setting.ts';
import { protections } from './protection-setting.ts';
import {
  type Shape,
  byKind,
  nonBlankText,
  oneOf,
  oneOrMore,
  remark,
  table,
  text,
} from './shape.ts';

export interface Setting<Value = unknown> {
  description: string;
  /** The shape of one entry. It is built only where there is a file to check. */
  shape(): Shape;
  /** The value of an entry that fits the shape. */
  read(entry: Node, source: Source): Value;
  /** The entry as reports show it. */
  show(entry: Node): string;
  /** Whether it loosens to remove an entry, and not to add one. */
  guards?: boolean;
  /** What drift says of such a loosening. */
  loosened: string;
  /** It has no meaning in the user's own settings. */
  projectOnly?: boolean;
  /** The risk of such a loosening. By default, low. */
  risk?: Risk;
  /** Whether an entry does all that an old one did. By default, their texts are compared. */
  covers?: (entry: Node, old: Node) => boolean;
}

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

const HIDES = 'Grantwatch no longer reports this, once the change is committed';
const VERDICTS: Verdict[] = ['allow', 'ask', 'deny'];
const ACTION_FIELDS: Record<Action['kind'], string[]> = {
  shell: ['command'],
  read: ['path'],
  edit: ['path'],
  fetch: ['url'],
  mcp: ['server', 'tool'],
};
const NO_ACTION =
  'action must be like { "kind": "shell", "command": "…" }; the kinds are shell, read, edit, fetch and mcp';
const NEVER_ALLOWED_SNIPPET = {
  label: 'Never allowed',
  body: { action: { kind: 'shell', command: '${1:git push --force}' }, decision: ['ask', 'deny'] },
};

const stringOf = (entry: Node): string => entry.string ?? '';
const plainStrings = { shape: (): Shape => text, read: stringOf, show: stringOf };

const ignore: Setting<Ignore> = {
  description: 'Findings to hide, whatever their risk, and from reviewers too.',
  loosened: HIDES,
  shape: () =>
    table({
      rule: { shape: oneOf('rule', RULE_IDS), ifMissing: 'each entry of ignore needs a rule' },
      path: { shape: text, description: 'A file, folder or glob. By default, every file.' },
      text: { shape: text, description: 'The grant, as reports show it. By default, every grant.' },
      reason: {
        shape: nonBlankText,
        description: 'Why this is acceptable.',
        ifMissing: 'each entry of ignore needs a reason',
      },
    }),
  read: (entry) => ({
    rule: entry.get('rule')?.string as RuleId,
    path: entry.get('path')?.string,
    text: entry.get('text')?.string,
  }),
  show: (entry) =>
    ['rule', 'path', 'text']
      .map((key) => entry.get(key)?.string)
      .filter(Boolean)
      .join(' '),
  covers: (entry, other) =>
    ['rule', 'path', 'text'].every((key) => {
      const limit = entry.get(key)?.string;
      return limit === undefined || limit === other.get(key)?.string;
    }),
};

const expect: Setting<Expectation> = {
  description: 'Decisions that must hold for every agent in use.',
  guards: true,
  loosened: 'This expectation is no longer checked',
  shape() {
    const agentIds = agents.map(({ id }) => id);
    const fields = {
      action: { shape: byKind(ACTION_FIELDS, NO_ACTION), ifMissing: NO_ACTION },
      decision: {
        shape: oneOrMore(oneOf('decision', VERDICTS)),
        description: 'The decision wanted, or a list of those that will do.',
        ifMissing: 'decision must be allow, ask or deny, or a list of them',
      },
      agents: {
        shape: oneOrMore(oneOf('agent', agentIds)),
        description: 'The agents to check, in use or not. By default, those in use.',
      },
      reason: { shape: remark, description: 'Shown with the finding.' },
    };
    return table(fields, { defaultSnippets: [NEVER_ALLOWED_SNIPPET] });
  },
  read(entry, source) {
    const action = entry.get('action') as Node;
    const named = entry.get('agents');
    return {
      action: action.plain() as Action,
      verdicts: valuesOf(entry.get('decision')) as Verdict[],
      agents: named && valuesOf(named),
      reason: entry.get('reason')?.string,
      source,
      span: action.extent,
    };
  },
  show(entry) {
    const kind = entry.get('action', 'kind')?.string as Action['kind'];
    const action = ACTION_FIELDS[kind].map((field) => entry.get('action', field)?.string).join(' ');
    const verdicts = valuesOf(entry.get('decision')).join(' or ');
    const named = valuesOf(entry.get('agents')).join(', ');
    return named ? `${action} is ${verdicts} in ${named}` : `${action} is ${verdicts}`;
  },
  covers: demandsAsMuch,
};

/** The same action, with no more decisions that will do, in no fewer agents. */
function demandsAsMuch(entry: Node, old: Node): boolean {
  const isWithin = (key: string, some: Node, all: Node): boolean =>
    valuesOf(some.get(key)).every((value) => valuesOf(all.get(key)).includes(value));
  const isSameAction = (old.get('action')?.children ?? []).every(
    ({ key = '', value }) => entry.get('action', key)?.value === value,
  );
  const hasItsAgents =
    !entry.get('agents') || (old.get('agents') !== undefined && isWithin('agents', old, entry));
  return isSameAction && hasItsAgents && isWithin('decision', entry, old);
}

/** The same program, with no more words that must be there. */
function listsAsMuch(entry: Node, old: Node): boolean {
  const [program = '', ...words] = stringOf(entry).trim().split(/\s+/);
  const [oldProgram = '', ...oldWords] = stringOf(old).trim().split(/\s+/);
  const isImplied = (word: string): boolean => oldWords.some((each) => matchesWildcard(word, each));
  return matchesWildcard(program, oldProgram) && words.every(isImplied);
}

/** The same glob, or one for a folder that holds all of the other. */
function excludesAsMuch(entry: Node, other: Node): boolean {
  const folder = stringOf(entry).replace(/\/(\*\*)?$/, '');
  return `${stringOf(other)}/`.startsWith(`${folder}/`);
}

export const SETTINGS = {
  ignore,
  accepted,
  expect,
  protections,
  extraDangerousCommands: {
    description:
      'More commands to rate high, each a program and the words that must be among its arguments.',
    guards: true,
    risk: 'high',
    loosened: 'The gate no longer holds this command, and a grant for it is no longer reported',
    covers: listsAsMuch,
    ...plainStrings,
  },
  exclude: {
    description: 'Globs of files to leave out, relative to the project.',
    loosened: HIDES,
    covers: excludesAsMuch,
    ...plainStrings,
  },
} satisfies Record<string, Setting>;
