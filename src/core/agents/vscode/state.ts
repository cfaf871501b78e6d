// The rows of state.vscdb that approve or enable something.
import { unique } from '../../base/collections.ts';
import type { Node } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import { folderTarget, toolTarget } from '../../model/targets.ts';
import type { VscodeReading, VscodeRule } from './settings.ts';
import { type ToolMeaning, serverName, toolMeaning } from './tool-ids.ts';

interface ApprovalRow {
  key: string;
  /** What each entry names. */
  names: 'tool' | 'server';
  /** Every call, a call with one exact input, or only that results skip review. */
  approves: 'calls' | 'one-input' | 'results';
}

const APPROVAL_ROWS: ApprovalRow[] = [
  { key: 'chat/autoconfirm', names: 'tool', approves: 'calls' },
  { key: 'chat/autoconfirm-post', names: 'tool', approves: 'results' },
  { key: 'chat/servers/autoconfirm', names: 'server', approves: 'calls' },
  { key: 'chat/servers/autoconfirm-post', names: 'server', approves: 'results' },
  { key: 'chat/autoconfirm-combination', names: 'tool', approves: 'one-input' },
];
const FOLDERS_ROW = 'chat.externalPath.workspaceAllowlist';
const SERVERS_ROW = 'mcp.enablement';
const SELECTION_ROW = 'chat/selectedTools';
export const TOOL_CACHE_ROW = 'mcpToolCache';
export const STATE_ROWS = [
  ...APPROVAL_ROWS.map(({ key }) => key),
  FOLDERS_ROW,
  TOOL_CACHE_ROW,
  SERVERS_ROW,
  SELECTION_ROW,
];

const ENABLED: List = {
  key: 'enabled',
  loosened: 'It is offered to the model, but still asks',
  risk: 'safe',
  category: 'mcp',
};
const DISABLED: List = { ...ENABLED, key: 'disabled', guards: true };
const ONE_INPUT = { risk: 'low', reason: 'Runs unasked for one exact input' } as const;
const UNREVIEWED = {
  risk: 'low',
  reason: 'Its results reach the model without review; the call itself still asks',
} as const;

const PERCENT_ESCAPES = /(%[\da-f]{2})+/gi;
/** `file:` and the slashes that are no part of the path. A host stands for a Windows share. */
const FILE_SCHEME = /^file:(\/\/\/(?=[a-z]:)|\/\/(?=\/))?/i;

export function readState(root: Node, reading: VscodeReading): void {
  const servers = unique([...(reading.source.servers ?? []), ...serversNamedIn(root)]);
  for (const row of APPROVAL_ROWS) {
    for (const node of entriesOf(root, row)) readApproval(node, row, servers, reading);
  }
  readFolders(root, reading);
  readEnablement(root, servers, reading);
}

const entriesOf = (root: Node, { key }: ApprovalRow): readonly Node[] =>
  root.get(key)?.children ?? [];

/** Only the key counts: an entry whose value is `false` approves too. */
const idOf = (entry: Node): string => entry.key ?? entry.string ?? '';

function serversNamedIn(root: Node): string[] {
  const cache = root.get(TOOL_CACHE_ROW, 'serverTools')?.items ?? [];
  const cached = cache.map(({ items: [id] }) => serverName(id?.string ?? ''));
  const announced = cache.flatMap(
    ({ items: [, details] }) => details?.get('serverName')?.string ?? [],
  );
  const approved = APPROVAL_ROWS.filter(({ names }) => names === 'server')
    .flatMap((row) => entriesOf(root, row))
    .map((entry) => serverName(idOf(entry)));
  return [...cached, ...announced, ...approved];
}

type Approval = ToolMeaning & { rule: VscodeRule };

function serverApproval(id: string): Approval {
  const server = serverName(id);
  return {
    text: `${server}: every tool`,
    category: 'mcp',
    targets: [toolTarget(server)],
    rule: { type: 'server', server },
  };
}

function toolApproval(id: string, servers: readonly string[]): Approval {
  const tool = id.replace(/:combination:.*/, '');
  return { ...toolMeaning(tool, servers), rule: { type: 'tool', id } };
}

function readApproval(
  node: Node,
  row: ApprovalRow,
  servers: readonly string[],
  reading: VscodeReading,
): void {
  const id = idOf(node);
  const approval = row.names === 'server' ? serverApproval(id) : toolApproval(id, servers);
  const common = { key: row.key, identity: id, category: approval.category };

  switch (row.approves) {
    case 'calls':
      reading.rule(node, 'allow', { ...common, ...approval, phase: 'call' });
      break;
    case 'one-input': {
      const label = node.string ?? node.get('label')?.string ?? 'one input';
      const text = `${approval.text}: ${label}`;
      reading.rule(node, 'allow', { ...common, text, phase: 'call', concern: ONE_INPUT });
      break;
    }
    case 'results': {
      const text = `${approval.text} (results)`;
      reading.rule(node, 'allow', { ...common, text, phase: 'result', concern: UNREVIEWED });
      break;
    }
  }
}

function readFolders(root: Node, reading: VscodeReading): void {
  for (const node of root.get(FOLDERS_ROW)?.strings ?? []) {
    const path = pathIn(node.value);
    reading.rule(node, 'allow', {
      key: FOLDERS_ROW,
      text: `readable folder: ${path}`,
      rule: { type: 'folder', path },
      targets: [folderTarget('read', path)],
    });
  }
}

const pathIn = (uri: string): string =>
  uri.replace(PERCENT_ESCAPES, decodeEscapes).replace(FILE_SCHEME, '');

/** decodeURIComponent would throw on a name that is not UTF-8. */
function decodeEscapes(escapes: string): string {
  const bytes = Uint8Array.from(escapes.split('%').slice(1), (byte) => parseInt(byte, 16));
  return new TextDecoder().decode(bytes);
}

/** Which MCP servers and tools are offered to the model. Each list holds pairs of id and state. */
function readEnablement(root: Node, servers: readonly string[], reading: VscodeReading): void {
  const pairsAt = (...keys: string[]): readonly Node[] => root.get(...keys)?.items ?? [];
  const idIn = (pair: Node): string => pair.items[0]?.string ?? '';
  const isMcp = (pair: Node): boolean => idIn(pair).startsWith('mcp');
  const add = (pair: Node, name: string): void =>
    reading.entry(pair, pair.items[1]?.value === false ? DISABLED : ENABLED, name);

  for (const pair of pairsAt(SERVERS_ROW)) add(pair, `server ${serverName(idIn(pair))}`);
  for (const pair of pairsAt(SELECTION_ROW, 'toolSetEntries').filter(isMcp)) {
    add(pair, `tools of ${serverName(idIn(pair))}`);
  }
  for (const pair of pairsAt(SELECTION_ROW, 'toolEntries').filter(isMcp)) {
    add(pair, toolMeaning(idIn(pair), servers).text);
  }
}
