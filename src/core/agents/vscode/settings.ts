import type { Node } from '../../formats/tree.ts';
import type { Reading } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { folderTarget } from '../../model/targets.ts';
import { VARIABLES } from '../claude/variables.ts';
import { readDottedKey } from '../read-keys.ts';
import { readEditorGuests } from '../clients/index.ts';
import { readServers } from '../servers.ts';
import { readVariable } from '../variables.ts';
import { readTables } from './auto-approve.ts';
import { DottedKeys } from './dotted-keys.ts';
import { readHookFiles } from './hook-files.ts';
import { reportIgnoredKeys } from './ignored-keys.ts';
import type { Key, Table } from './keys.ts';
import { knownKeys } from './known-keys.ts';
import { ELIGIBLE, GLOBAL, LEGACY_GLOBAL, REPLIES, SWITCHES, eligibilityOf } from './switches.ts';
import { toolMeaning } from './tool-ids.ts';

export type VscodeRule =
  | { type: 'key'; table: Table; key: string; match: Key; wholeLine: boolean; legacy: boolean }
  | { type: 'tool'; id: string }
  | { type: 'server'; server: string; sandboxed?: boolean }
  | { type: 'folder'; path: string };

export type VscodeReading = Reading<VscodeRule>;

const CLAUDE_VARIABLES = 'claudeCode.environmentVariables';
const READ_PATHS = 'github.copilot.chat.additionalReadAccessPaths';

export function readSettings(root: Node, reading: VscodeReading): void {
  const settings = new DottedKeys(root);
  readTables(settings, reading);

  readSwitches(settings, reading);
  for (const node of settings.find(GLOBAL.key)) readGlobal(node, reading);
  for (const node of settings.find(LEGACY_GLOBAL.key)) readLegacyGlobal(node, reading);
  for (const [tool, node] of settings.entries(ELIGIBLE)) reading.switch(node, eligibilityOf(tool));

  for (const list of settings.find(READ_PATHS)) readFolders(list, reading);
  for (const table of settings.find('mcp.servers')) readServers(table, reading);
  readHookFiles(settings, reading);
  for (const list of settings.find(CLAUDE_VARIABLES)) readClaudeVariables(list, reading);
  readEditorGuests(root, reading.source);
  reportIgnoredKeys(root, settings, reading);
  for (const top of settings.tops.filter(isAboutAgent)) readDottedKey(top, knownKeys(), reading);
}

function readClaudeVariables(list: Node, reading: VscodeReading): void {
  for (const item of list.items) {
    const [name, value] = [item.get('name')?.string, item.get('value')];
    if (name && value) readVariable(name, value, reading.with({ unit: item }), VARIABLES);
  }
}

/** Other extensions have settings under `github` and `mcp` too. */
const isAboutAgent = ({ key = '' }: Node): boolean =>
  /^(chat|claudeCode|github\.copilot)(\.|$)/.test(key);

function readSwitches(settings: DottedKeys, reading: VscodeReading): void {
  for (const row of [...SWITCHES, REPLIES]) {
    for (const node of settings.find(row.key)) {
      if (row.order.includes(node.value ?? '')) reading.switch(node, row);
    }
  }
}

/** The value is true or false for all tools, or a table with one value a tool. */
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

function readLegacyGlobal(node: Node, reading: VscodeReading): void {
  if (node.value !== true) return;
  const ignored = `VS Code 1.114 reads ${GLOBAL.key} instead`;
  reading.switch(node, LEGACY_GLOBAL, true, { ignored });
}

function readFolders(list: Node, reading: VscodeReading): void {
  for (const item of list.strings) {
    reading.rule(item, 'allow', {
      key: READ_PATHS,
      text: `additionalReadAccessPaths: ${item.value}`,
      rule: { type: 'folder', path: item.value },
      targets: [folderTarget('read', item.value)],
    });
  }
}
