import { wordSet } from '../../base/collections.ts';
import { isAbsolute, portable } from '../../base/paths.ts';
import type { Node } from '../../formats/tree.ts';
import type { List, Switch, Verdict } from '../../model/grant.ts';
import { type Reading, at } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import {
  everything,
  folderTarget,
  prefixTargets,
  toolTarget,
  urlTargets,
} from '../../model/targets.ts';
import { readHooks } from '../hooks.ts';
import { TWO_WORD_PROGRAMS } from './commands.ts';

export type CopilotRule =
  | { type: 'command'; identifier: string; orLonger: boolean }
  | { type: 'write' }
  | { type: 'tool'; server: string; tool?: string }
  | { type: 'folder'; path: string }
  | { type: 'url'; pattern: string };

type CopilotReading = Reading<CopilotRule>;

export const MODE: Switch = {
  key: 'defaultPermissionMode',
  order: ['manual', 'assisted', 'allow-all'],
  unset: 'manual',
  mode: true,
  loosened: 'Copilot CLI starts in a mode that asks less',
  dangers: {
    assisted: { risk: 'medium', reason: 'A model, not a person, approves calls', safetyOff: true },
    'allow-all': {
      risk: 'high',
      reason: 'Copilot CLI runs everything without asking',
      safetyOff: true,
    },
  },
};

const SWITCHES: Switch[] = [
  {
    key: 'permissions.disableBypassPermissionsMode',
    order: ['disable', false],
    unset: false,
    loosened: 'Prompts can be turned off',
    risk: 'medium',
  },
  {
    key: 'sandbox.enabled',
    order: [true, false],
    unset: false,
    loosened: 'Commands run outside the sandbox',
    risk: 'medium',
  },
  {
    key: 'disableAllHooks',
    order: [false, true],
    unset: false,
    loosened: 'No hook runs, so none can stop a call',
    risk: 'medium',
    category: 'hook',
  },
];

const MANAGED_LISTS: List[] = [
  { key: 'permissions.allow', loosened: 'This runs without asking' },
  { key: 'permissions.ask', guards: true, loosened: 'This no longer has to ask', risk: 'medium' },
  { key: 'permissions.deny', guards: true, loosened: 'This is no longer refused', risk: 'medium' },
];
const PLUGINS: List = {
  key: 'enabledPlugins',
  loosened: 'The hooks and servers of this plugin start by themselves',
  category: 'hook',
};
const TRUSTED: List = {
  key: 'trustedFolders',
  loosened: "This folder's hooks and servers start without asking",
};
const OTHER_KINDS = wordSet(
  'read memory mcp-sampling custom-tool extension-management extension-permission-access url',
);

export function readSettings(root: Node, reading: CopilotReading): void {
  const shared = inProject(reading.source);
  const ownersOnly = reading.with({
    ignored: shared ? 'Copilot CLI ignores this key in a repository' : undefined,
  });
  ownersOnly.switches(root, [MODE]);
  reading.switches(root, SWITCHES);
  readUrls(root.get('allowedUrls'), 'allow', ownersOnly);
  readUrls(root.get('deniedUrls'), 'deny', reading);
  for (const item of root.get('disabledMcpServers')?.strings ?? []) {
    reading.rule(item, 'deny', {
      key: 'disabledMcpServers',
      text: `disabledMcpServers: ${item.value}`,
      targets: [toolTarget(item.value)],
      rule: { type: 'tool', server: item.value },
    });
  }
  readHooks(root.get('hooks'), reading);
  reading.program(at(root, 'statusLine.command'), 'statusLine');
  for (const [name, node] of root.get('enabledPlugins')?.members ?? []) {
    if (node.value === true) reading.entry(node, PLUGINS, name);
  }

  if (reading.source.scope === 'managed') reading.lists(root, MANAGED_LISTS);
  else {
    for (const list of MANAGED_LISTS.flatMap(({ key }) => at(root, key) ?? [])) {
      reading.ignoredKey(
        list,
        "Copilot CLI reads this list only in an administrator's managed-settings.json",
      );
    }
  }
  const hooksOff = root.get('disableAllHooks');
  if (shared && hooksOff?.value === true) {
    reading.slip(
      hooksOff.label,
      'medium',
      'disableAllHooks = true',
      "this also switches off the user's own hooks, and whatever they guard",
      'remove it',
    );
  }
  reading.misspelt(root, ['allowedUrls', 'deniedUrls', MODE.key, 'disabledMcpServers']);
  const stray = root.get('denyUrls') ?? root.get('blockedUrls');
  if (stray) {
    reading.ignoredKey(
      stray,
      'Copilot CLI does not know this key, and ignores it',
      'spell it deniedUrls',
    );
  }
  reading.duplicates(root.get('deniedUrls'));
}

function readUrls(list: Node | undefined, effect: Verdict, reading: CopilotReading): void {
  for (const item of list?.strings ?? []) {
    // A bare host means https only.
    const pattern = item.value.includes('://') ? item.value : `https://${item.value}`;
    const meaning =
      item.value === '*'
        ? { dead: 'a lone * matches no URL' }
        : { targets: urlTargets(pattern), rule: { type: 'url', pattern } as const };
    reading.rule(item, effect, {
      key: list?.key ?? '',
      category: 'url',
      text: item.value,
      ...meaning,
    });
  }
}

export function readState(root: Node, reading: CopilotReading): void {
  for (const item of root.get('trustedFolders')?.strings ?? []) {
    reading.with({ folder: portable(item.value, 'win32') }).entry(item, TRUSTED, item.value);
  }
  for (const stray of ['deniedUrls', 'allowedUrls', MODE.key].flatMap(
    (key) => root.get(key) ?? [],
  )) {
    reading.ignoredKey(
      stray,
      'Copilot CLI ignores settings in this file',
      'move it to settings.json',
    );
  }
}

export function readApprovals(root: Node, reading: CopilotReading): void {
  for (const [folder, section] of root.get('locations')?.members ?? []) {
    const approvals = section.get('tool_approvals')?.items ?? [];
    const unknown = approvals.find(
      (approval) =>
        !/^(commands|write|mcp)$/.test(approval.get('kind')?.string ?? '') &&
        !OTHER_KINDS.has(approval.get('kind')?.string ?? ''),
    );
    if (unknown) reading.problem(unknown, 'this kind of approval is unknown');
    const own = reading.with({ folder: portable(folder, 'win32') });
    for (const approval of approvals) readApproval(approval, own);
    for (const item of section.get('allowed_directories')?.strings ?? []) {
      const path = item.value.replaceAll('\\', '/');
      const meaning = isAbsolute(path)
        ? { rule: { type: 'folder', path } as const, targets: [folderTarget('read', path)] }
        : { dead: 'the path must be absolute; ~ is not expanded' };
      own.rule(item, 'allow', {
        key: 'allowed_directories',
        category: 'file',
        text: `allowed_directories: ${item.value}`,
        ...meaning,
      });
    }
  }
}

function readApproval(approval: Node, reading: CopilotReading): void {
  const key = 'tool_approvals';
  const kind = approval.get('kind')?.string ?? '';
  const [server = '', tool] = [
    approval.get('serverName')?.string,
    approval.get('toolName')?.string,
  ];
  if (kind === 'write') {
    reading.rule(approval, 'allow', {
      key,
      text: 'write',
      targets: everything.edit,
      rule: { type: 'write' },
    });
  }
  if (kind === 'mcp') {
    reading.rule(approval, 'allow', {
      key,
      text: `${server}: ${tool ?? 'every tool'}`,
      targets: [toolTarget(server, tool)],
      rule: { type: 'tool', server, tool },
    });
  }
  if (OTHER_KINDS.has(kind)) {
    reading.rule(approval, 'allow', {
      key,
      text: `${kind} ${server}`.trim(),
      concern: { risk: 'low', reason: `Approves ${kind} without asking` },
    });
  }
  for (const item of kind === 'commands'
    ? (approval.get('commandIdentifiers')?.strings ?? [])
    : []) {
    const orLonger = item.value.endsWith(':*');
    const identifier = orLonger ? item.value.slice(0, -2) : item.value;
    const words = identifier.split(' ');
    const length = TWO_WORD_PROGRAMS.has(words[0] ?? '') ? 2 : 1;
    const dead = identifier.includes('*')
      ? 'the only wildcard is :* at the end'
      : words.length > length
        ? `Copilot CLI compares only "${words.slice(0, length).join(' ')}", so a longer entry never matches`
        : words.length < length && !orLonger
          ? `name a subcommand, or write ${identifier}:*`
          : undefined;
    reading.rule(item, 'allow', {
      key,
      category: 'terminal',
      text: item.value,
      ...(dead
        ? { dead }
        : { targets: prefixTargets(identifier), rule: { type: 'command', identifier, orLonger } }),
    });
  }
}
