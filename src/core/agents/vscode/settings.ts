import { wordList } from '../../base/collections.ts';
import { nearest } from '../../base/wording.ts';
import type { Node } from '../../formats/tree.ts';
import type { List, Switch, Target } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { readServers } from '../../model/server.ts';
import { inProject } from '../../model/source.ts';
import { folderTarget, shellTargets } from '../../model/targets.ts';
import { type Key, type Table, usersKey } from './keys.ts';
import { toolMeaning } from './tool-ids.ts';

export type VscodeRule =
  | { type: 'key'; table: Table; key: string; match: Key; wholeLine: boolean; legacy: boolean }
  | { type: 'tool'; id: string }
  | { type: 'server'; server: string; sandboxed?: boolean }
  | { type: 'folder'; path: string };

type VscodeReading = Reading<VscodeRule>;

export const TERMINAL = 'chat.tools.terminal';
export const TABLES: Record<string, Table> = {
  [`${TERMINAL}.autoApprove`]: 'terminal',
  'chat.agent.terminal.autoApprove': 'terminal',
  'chat.tools.urls.autoApprove': 'url',
  'chat.tools.edits.autoApprove': 'edit',
};

const allOff = (key: string, reason: string, order: Switch['order'] = [false, true]): Switch => ({
  key,
  order,
  unset: order[0] ?? false,
  mode: true,
  loosened: reason,
  dangers: Object.fromEntries(
    order.slice(1).map((value) => [String(value), { risk: 'high', reason, safetyOff: true }]),
  ),
});

export const GLOBAL = allOff(
  'chat.tools.global.autoApprove',
  'Copilot runs every tool without asking',
);
const LEGACY_GLOBAL = allOff('chat.tools.autoApprove', 'Copilot runs every tool without asking');

const SWITCHES: Switch[] = [
  allOff('chat.permissions.default', 'New chats skip all prompts, in releases after 1.114', [
    'default',
    'autoApprove',
    'autopilot',
  ]),
  allOff(
    'github.copilot.chat.claudeAgent.allowDangerouslySkipPermissions',
    'The Claude agent can skip all prompts',
  ),
  {
    key: 'claudeCode.initialPermissionMode',
    order: ['plan', 'default', 'acceptEdits', 'auto', 'bypassPermissions'],
    unset: 'default',
    loosened: 'Claude Code starts in a mode that asks less',
    dangers: {
      bypassPermissions: {
        risk: 'high',
        reason: 'Claude Code runs everything without asking',
        safetyOff: true,
      },
    },
  },
  {
    key: 'claudeCode.allowDangerouslySkipPermissions',
    order: [false, true],
    unset: false,
    loosened: "Claude Code's prompts can be turned off",
    risk: 'medium',
  },
  {
    key: `${TERMINAL}.enableAutoApprove`,
    order: [false, true],
    unset: true,
    loosened: 'Terminal rules approve commands again',
  },
  {
    key: `${TERMINAL}.ignoreDefaultAutoApproveRules`,
    order: [false, true],
    unset: false,
    loosened: 'The built-in guards for rm, curl and others are off',
  },
  {
    key: `${TERMINAL}.autoApproveWorkspaceNpmScripts`,
    order: [false, true],
    unset: true,
    loosened: 'Every script in package.json runs without asking',
  },
  {
    key: `${TERMINAL}.blockDetectedFileWrites`,
    order: ['all', 'outsideWorkspace', 'never'],
    unset: 'outsideWorkspace',
    loosened: 'Approved commands can redirect to more files',
    dangers: {
      never: { risk: 'medium', reason: 'An approved command, such as echo, can write to any file' },
    },
  },
  ...['chat.agent.sandbox', 'chat.agent.sandbox.enabled', `${TERMINAL}.sandbox.enabled`].map(
    (key): Switch => ({
      key,
      order: [true, false],
      unset: false,
      mode: true,
      loosened: 'Commands run outside the sandbox',
    }),
  ),
  {
    key: 'chat.mcp.access',
    order: ['none', 'registry', 'all'],
    unset: 'all',
    loosened: 'More MCP servers may run',
    category: 'mcp',
  },
  {
    key: 'chat.useClaudeHooks',
    order: [false, true],
    unset: false,
    loosened: "Copilot runs Claude Code's hooks too",
    category: 'hook',
  },
  {
    key: 'chat.useHooks',
    order: [true, false],
    unset: true,
    loosened: 'No hook runs, so none can stop a call',
    risk: 'medium',
    category: 'hook',
  },
];

const ELIGIBLE = 'chat.tools.eligibleForAutoApproval';
const REPLIES: Switch = {
  key: `${TERMINAL}.autoReplyToPrompts`,
  order: [false, true],
  unset: false,
  loosened: "Copilot answers a command's questions by itself",
};
const NO_REVIEW: List = {
  key: 'approveResponse',
  loosened: 'Pages from here reach the model without review',
  category: 'url',
};
const READ_PATHS = 'github.copilot.chat.additionalReadAccessPaths';
const RETIRED = wordList('allowList denyList').flatMap((list) => [
  `chat.agent.terminal.${list}`,
  `github.copilot.chat.agent.terminal.${list}`,
]);
const KNOWN = [
  ...Object.keys(TABLES),
  ...[GLOBAL, LEGACY_GLOBAL, REPLIES, ...SWITCHES].map(({ key }) => key),
  ELIGIBLE,
  ...RETIRED,
];

export function readSettings(root: Node, reading: VscodeReading): void {
  const tops = root.children.filter(({ key = '' }) => /^(chat|github|claudeCode|mcp)\b/.test(key));
  // Only keys at the top level are split at their dots.
  const find = (key: string): Node[] =>
    tops.flatMap((top) =>
      top.key === key
        ? top
        : key.startsWith(`${top.key}.`)
          ? (top.get(...key.slice(`${top.key}.`.length).split('.')) ?? [])
          : [],
    );
  const entries = (key: string): [string, Node][] => [
    ...find(key).flatMap((table) => [...table.members]),
    ...tops.flatMap((top): [string, Node][] =>
      top.key?.startsWith(`${key}.`) && !top.key.includes('.', key.length + 1)
        ? [[top.key.slice(key.length + 1), top]]
        : [],
    ),
  ];

  for (const [setting, table] of Object.entries(TABLES)) {
    for (const node of find(setting)) {
      reading.duplicates(node);
      if (node.kind === 'object') continue;
      reading.marker(node, `${setting} wiped`);
      if (node.value !== null && node.value !== false) {
        reading.slip(
          node.label,
          'low',
          setting,
          'this must be an object of rules; any other value approves nothing, and wipes the built-in rules too',
        );
      }
    }
    for (const [key, node] of entries(setting)) readKey(setting, table, key, node, reading);
  }
  for (const row of [...SWITCHES, REPLIES]) {
    for (const node of find(row.key)) {
      if (row.order.includes(node.value ?? '')) reading.switch(node, row);
    }
  }
  for (const node of find(GLOBAL.key)) readGlobal(node, reading);
  for (const node of find(LEGACY_GLOBAL.key)) {
    if (node.value === true) {
      reading.switch(node, LEGACY_GLOBAL, true, {
        ignored: `VS Code 1.114 reads ${GLOBAL.key} instead`,
      });
    }
  }
  for (const [tool, node] of entries(ELIGIBLE)) {
    reading.switch(node, {
      key: `${ELIGIBLE}.${tool}`,
      order: [false, true],
      unset: true,
      loosened: `${tool} can be approved automatically`,
      risk: 'medium',
    });
  }
  for (const item of find(READ_PATHS).flatMap((list) => list.strings)) {
    reading.rule(item, 'allow', {
      key: READ_PATHS,
      text: `additionalReadAccessPaths: ${item.value}`,
      rule: { type: 'folder', path: item.value },
      targets: [folderTarget('read', item.value)],
    });
  }
  for (const table of find('mcp.servers')) readServers(table, reading);

  for (const node of RETIRED.flatMap(find)) {
    reading.ignoredKey(
      node,
      'VS Code no longer reads this setting',
      `move the entries to ${TERMINAL}.autoApprove`,
    );
  }
  for (const top of root.children) checkSpelling(top, reading);
}

function readGlobal(node: Node, reading: VscodeReading): void {
  const ignored =
    inProject(reading.source) && node.key === GLOBAL.key
      ? 'VS Code 1.114 ignores this spelling in a workspace'
      : undefined;
  if (typeof node.value === 'boolean') reading.switch(node, GLOBAL, node.value, { ignored });
  for (const [id, member] of node.members) {
    if (member.value === true) {
      reading.rule(member, 'allow', {
        key: GLOBAL.key,
        ignored,
        ...toolMeaning(id, []),
        rule: { type: 'tool', id },
      });
    }
  }
}

function readKey(
  setting: string,
  table: Table,
  key: string,
  node: Node,
  reading: VscodeReading,
): void {
  const approves =
    node.kind === 'object'
      ? node.get(table === 'url' ? 'approveRequest' : 'approve')?.value
      : node.value;
  if (node.get('approveResponse')?.value === true && approves !== true) {
    reading.entry(node, NO_REVIEW, key);
  }
  if (typeof approves !== 'boolean') {
    // Any other value takes away the rule with this key, be it built in or from a weaker file.
    reading.with({ owner: key, category: 'terminal' }).marker(node, `${setting} removed`);
    if (node.value !== null && table !== 'url') {
      reading.slip(
        node.label,
        node.value === 'false' ? 'medium' : 'low',
        key,
        'the value must be true, false or { "approve": … }, so this is no rule',
      );
    }
    return;
  }
  const { match, targets } = usersKey(table, key);
  const wholeLine = node.get('matchCommandLine')?.value === true;
  const chained = (target: Target): Target[] =>
    target.kind === 'shell' && target.pieces.length === 1
      ? shellTargets([`${target.pieces[0]} && `, ''])
      : [];
  reading.rule(node, approves ? 'allow' : 'ask', {
    key: setting,
    text: key,
    identity: `${key} ${wholeLine}`,
    category: table === 'edit' ? 'file' : table,
    span: node.keySpan && node.kind === 'object' ? node.keySpan : node.extent,
    dead: match.dead,
    test: match.test.repeats > 1 ? match.test : undefined,
    inexact: match.inexact,
    targets: wholeLine && approves ? [...targets, ...targets.flatMap(chained)] : targets,
    rule: { type: 'key', table, key, match, wholeLine, legacy: setting.startsWith('chat.agent') },
  });
}

function checkSpelling(top: Node, reading: VscodeReading): void {
  const key = top.key ?? '';
  const inner = top.children.find((member) =>
    key.startsWith('[')
      ? KNOWN.includes(member.key ?? '')
      : member.key?.includes('.') && KNOWN.includes(`${key}.${member.key}`),
  );
  if (inner) {
    reading.ignoredKey(
      inner,
      key.startsWith('[')
        ? 'this setting cannot be set for one language'
        : 'only keys at the top level are split at their dots',
      'write the whole key at the top level',
    );
  }
  const meant =
    key.startsWith('chat.') && !KNOWN.includes(key) ? nearest(key, KNOWN, 2) : undefined;
  if (meant) {
    reading.ignoredKey(
      top,
      'VS Code does not know this setting, and ignores it',
      `spell it ${meant}`,
    );
  }
}
