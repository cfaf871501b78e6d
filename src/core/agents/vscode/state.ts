// The rows of state.vscdb that approve or enable something.
import type { Node } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { folderTarget, toolTarget } from '../../model/targets.ts';
import type { VscodeRule } from './settings.ts';
import { serverName, toolMeaning } from './tool-ids.ts';

const APPROVAL_ROWS = [
  'chat/autoconfirm',
  'chat/autoconfirm-post',
  'chat/servers/autoconfirm',
  'chat/servers/autoconfirm-post',
  'chat/autoconfirm-combination',
];
const FOLDERS_ROW = 'chat.externalPath.workspaceAllowlist';
export const TOOL_CACHE_ROW = 'mcpToolCache';
export const STATE_ROWS = [
  ...APPROVAL_ROWS,
  FOLDERS_ROW,
  TOOL_CACHE_ROW,
  'mcp.enablement',
  'chat/selectedTools',
];

const ENABLED: List = {
  key: 'enabled',
  loosened: 'It is offered to the model, but still asks',
  risk: 'safe',
  category: 'mcp',
};
const DISABLED: List = { ...ENABLED, key: 'disabled', guards: true };
const UNREVIEWED = {
  risk: 'low',
  reason: 'Its results reach the model without review; the call itself still asks',
} as const;

function pathIn(uri: string): string {
  const decode = (escapes: string): string =>
    new TextDecoder().decode(
      Uint8Array.from(escapes.split('%').slice(1), (byte) => parseInt(byte, 16)),
    );
  // decodeURIComponent would throw on a name that is not UTF-8. A host stands for a Windows share.
  return uri
    .replace(/(%[\da-f]{2})+/gi, decode)
    .replace(/^file:(\/\/\/(?=[a-z]:)|\/\/(?=\/))?/i, '');
}

export function readState(root: Node, reading: Reading<VscodeRule>): void {
  const cached = (root.get(TOOL_CACHE_ROW, 'serverTools')?.items ?? []).map(
    ({ items: [id, details] }) => ({ server: serverName(id?.string ?? ''), details }),
  );
  const announced = cached.flatMap(({ details }) => details?.get('serverName')?.string ?? []);
  const approvedServers = APPROVAL_ROWS.filter((row) => row.includes('servers')).flatMap(
    (row) => root.get(row)?.children.map((node) => serverName(node.key ?? node.string ?? '')) ?? [],
  );
  const servers = [
    ...new Set([
      ...(reading.source.servers ?? []),
      ...cached.map(({ server }) => server),
      ...announced,
      ...approvedServers,
    ]),
  ];

  for (const key of APPROVAL_ROWS) {
    // Only the key counts: an entry whose value is `false` approves too.
    for (const node of root.get(key)?.children ?? []) {
      const id = node.key ?? node.string ?? '';
      const server = serverName(id);
      const meaning = key.includes('servers')
        ? {
            text: `${server}: every tool`,
            category: 'mcp' as const,
            targets: [toolTarget(server)],
            rule: { type: 'server', server } as const,
          }
        : {
            ...toolMeaning(id.replace(/:combination:.*/, ''), servers),
            rule: { type: 'tool', id } as const,
          };
      const common = { key, identity: id, category: meaning.category };
      const label = node.string ?? node.get('label')?.string;
      if (key.endsWith('-post')) {
        reading.rule(node, 'allow', {
          ...common,
          text: `${meaning.text} (results)`,
          phase: 'result',
          concern: UNREVIEWED,
        });
      } else if (key.endsWith('-combination')) {
        reading.rule(node, 'allow', {
          ...common,
          text: `${meaning.text}: ${label ?? 'one input'}`,
          phase: 'call',
          concern: { risk: 'low', reason: 'Runs unasked for one exact input' },
        });
      } else reading.rule(node, 'allow', { ...common, ...meaning, phase: 'call' });
    }
  }
  for (const node of root.get(FOLDERS_ROW)?.strings ?? []) {
    const path = pathIn(node.value);
    reading.rule(node, 'allow', {
      key: FOLDERS_ROW,
      text: `readable folder: ${path}`,
      rule: { type: 'folder', path },
      targets: [folderTarget('read', path)],
    });
  }

  const states = (list: Node | undefined, nameOf: (id: string) => string): void => {
    for (const pair of list?.items ?? []) {
      const [id = '', on] = [pair.items[0]?.string, pair.items[1]?.value];
      if (id.startsWith('mcp') || list?.key === 'mcp.enablement') {
        reading.entry(pair, on === false ? DISABLED : ENABLED, nameOf(id));
      }
    }
  };
  states(root.get('mcp.enablement'), (id) => `server ${serverName(id)}`);
  states(root.get('chat/selectedTools', 'toolSetEntries'), (id) => `tools of ${serverName(id)}`);
  states(root.get('chat/selectedTools', 'toolEntries'), (id) => toolMeaning(id, servers).text);
}
