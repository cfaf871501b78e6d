import { portable } from '../../base/paths.ts';
import type { Node } from '../../formats/tree.ts';
import type { Verdict } from '../../model/grant.ts';
import { type Reading, at, membersAt } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { toolTarget, urlTargets } from '../../model/targets.ts';
import { readHooks } from '../hooks.ts';
import { includeMarketplaces } from '../plugins/marketplace.ts';
import { readKeys } from '../read-keys.ts';
import { readLocation } from './approvals.ts';
import { knownKeys } from './known-keys.ts';
import { MANAGED_LISTS, MODE, PLUGINS, SWITCHES, TRUSTED } from './switches.ts';

export type CopilotRule =
  | { type: 'command'; identifier: string; orLonger: boolean }
  | { type: 'shell' }
  | { type: 'write' }
  | { type: 'every'; of: 'tool' | 'url' }
  | { type: 'tool'; server: string; tool?: string }
  | { type: 'folder'; path: string }
  | { type: 'url'; pattern: string };

export type CopilotReading = Reading<CopilotRule>;

export function readSettings(root: Node, reading: CopilotReading): void {
  const ownersOnly = reading.with({
    ignored: inProject(reading.source) ? 'Copilot CLI ignores this key in a repository' : undefined,
  });
  ownersOnly.switches(root, [MODE]);
  reading.switches(root, SWITCHES);
  readUrls(root.get('allowedUrls'), 'allow', ownersOnly);
  readUrls(root.get('deniedUrls'), 'deny', reading);
  readDisabledServers(root.get('disabledMcpServers'), reading);
  readPrograms(root, reading);
  includeMarketplaces(root, reading);
  readManagedLists(root, reading);
  checkHooksOff(root.get('disableAllHooks'), reading);
  checkKeys(root, reading);
  readKeys(root, knownKeys(), reading);
}

function readDisabledServers(list: Node | undefined, reading: CopilotReading): void {
  for (const item of list?.strings ?? []) {
    reading.rule(item, 'deny', {
      key: 'disabledMcpServers',
      text: `disabledMcpServers: ${item.value}`,
      targets: [toolTarget(item.value)],
      rule: { type: 'tool', server: item.value },
    });
  }
}

function readPrograms(root: Node, reading: CopilotReading): void {
  readHooks(root.get('hooks'), reading);
  reading.program(at(root, 'statusLine.command'), 'statusLine');
  for (const [name, node] of root.get('enabledPlugins')?.members ?? []) {
    if (node.value === true) reading.entry(node, PLUGINS, name);
  }
}

function readManagedLists(root: Node, reading: CopilotReading): void {
  if (reading.source.scope === 'managed') {
    reading.lists(root, MANAGED_LISTS);
    return;
  }
  const keys = MANAGED_LISTS.map(({ key }) => key);
  for (const list of membersAt(root, keys)) {
    reading.ignoredKey(
      list,
      "Copilot CLI reads this list only in an administrator's managed-settings.json",
    );
  }
}

function checkHooksOff(node: Node | undefined, reading: CopilotReading): void {
  if (node?.value !== true || !inProject(reading.source)) return;
  reading.slip(
    node.label,
    'medium',
    'disableAllHooks = true',
    "this also switches off the user's own hooks, and whatever they guard",
    'remove it',
  );
}

function checkKeys(root: Node, reading: CopilotReading): void {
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
  for (const stray of membersAt(root, ['deniedUrls', 'allowedUrls', MODE.key])) {
    reading.ignoredKey(
      stray,
      'Copilot CLI ignores settings in this file',
      'move it to settings.json',
    );
  }
}

export function readApprovals(root: Node, reading: CopilotReading): void {
  for (const [folder, section] of root.get('locations')?.members ?? []) {
    readLocation(section, reading.with({ folder: portable(folder, 'win32') }));
  }
}
