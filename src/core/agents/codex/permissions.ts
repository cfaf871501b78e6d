// What the sandbox can reach: writable roots, and the tables under [permissions].
import { dirname, isAbsolute } from '../../base/paths.ts';
import type { Node, StringNode } from '../../formats/tree.ts';
import type { Target, Verdict } from '../../model/grant.ts';
import { at } from '../../model/reading.ts';
import { folderTarget } from '../../model/targets.ts';
import type { CodexReading } from './config.ts';
import { SANDBOX, network, presetMode } from './switches.ts';

const NAMED_PATHS = new Map([
  [':root', '/'],
  [':slash_tmp', '/tmp'],
  [':tmpdir', '/tmp'],
  [':workspace_roots', '.'],
  [':project_roots', '.'],
  [':cwd', '.'],
]);

const ROOTS = 'sandbox_workspace_write.writable_roots';

export function readRoots(root: Node, reading: CodexReading): void {
  const list = at(root, ROOTS);
  reading.marker(list, ROOTS);
  for (const item of list?.strings ?? []) readRoot(item, reading);
}

function readRoot(item: StringNode, reading: CodexReading): void {
  const common = { key: ROOTS, text: `writable_roots: ${item.value}` };
  const written = item.value.replaceAll('\\', '/');
  if (written.includes('*')) {
    reading.rule(item, 'allow', { ...common, dead: 'a writable root is a folder, not a glob' });
    return;
  }

  const isRelative = !isAbsolute(written) && !written.startsWith('~');
  const path = isRelative ? `${dirname(reading.source.path)}/${written}` : written;
  reading.rule(item, 'allow', {
    ...common,
    rule: { type: 'root', path },
    targets: [folderTarget('edit', path)],
  });
}

export function readPermissions(profile: string, table: Node, reading: CodexReading): void {
  const key = `permissions.${profile}`;
  const parent = table.get('extends');
  const row = { ...SANDBOX, key: `${key}.extends`, unset: 'read-only', mode: false };
  reading.switch(parent, row, presetMode(parent?.string ?? '') ?? parent?.string);
  reading.switch(at(table, 'network.enabled'), network(`${key}.network.enabled`));

  for (const node of table.get('filesystem')?.children ?? []) {
    const entries = node.kind === 'object' ? node.children : [node];
    for (const entry of entries) readAccess(profile, entry, reading);
  }
  for (const root of table.get('workspace_roots')?.children ?? []) {
    if (root.value === true) readWorkspaceRoot(profile, root, reading);
  }
}

/** A further folder that the profile treats as it does the project. */
function readWorkspaceRoot(profile: string, node: Node, reading: CodexReading): void {
  const path = node.key ?? '';
  reading.rule(node, 'allow', {
    key: `permissions.${profile}.workspace_roots`,
    text: `workspace_roots: ${path}`,
    rule: { type: 'root', path, profile },
    targets: [folderTarget('edit', path)],
  });
}

function effectOf(access: string): Verdict {
  if (access === 'write') return 'allow';
  if (access === 'read') return 'ask';
  return 'deny';
}

function readAccess(profile: string, node: Node, reading: CodexReading): void {
  const { string: access, key: written = '' } = node;
  const path = NAMED_PATHS.get(written) ?? written;
  if (access === undefined || path.startsWith(':')) return;

  const effect = effectOf(access);
  const target = (kind: 'read' | 'edit'): Target =>
    path.includes('*') ? { kind, glob: path } : folderTarget(kind, path);
  reading.rule(node, effect, {
    key: `permissions.${profile}.filesystem`,
    text: `${written} = ${access}`,
    targets: effect === 'deny' ? [target('read'), target('edit')] : [target('edit')],
    rule: { type: 'access', profile, path, access },
  });
}
