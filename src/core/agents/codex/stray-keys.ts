// Keys of config.toml that do not do what their author meant.
import { wordList } from '../../base/collections.ts';
import type { Node } from '../../formats/tree.ts';
import { at, membersAt } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import type { CodexReading } from './config.ts';
import { HOOK_SWITCHES } from './profile.ts';

const TOP_KEYS = wordList(
  'approval_policy sandbox_mode sandbox_workspace_write default_permissions approvals_reviewer mcp_servers web_search permissions',
);

const WORKSPACE_KEYS = [
  'writable_roots',
  'network_access',
  'exclude_slash_tmp',
  'exclude_tmpdir_env_var',
];
const NOT_FOR_PROJECTS = [
  'model_provider',
  'model_providers',
  'openai_base_url',
  'chatgpt_base_url',
  'otel',
];
/** Keys that people write at the top level, and what to do with each. */
const MISPLACED: Record<string, string> = {
  network_access: 'move it under [sandbox_workspace_write]',
  writable_roots: 'move it under [sandbox_workspace_write]',
  sandbox: 'spell it sandbox_mode',
  ask_for_approval: 'spell it approval_policy',
};
/** The tables that usually end a file: some by themselves, some with a table for each name. */
const PLAIN_TABLES = ['features', 'tui', 'notice', 'history'];
const NESTED_TABLES = ['projects', 'mcp_servers'];

export function checkKeys(root: Node, reading: CodexReading): void {
  checkMisplaced(root, reading);
  checkOverridden(root, reading);
  checkDomains(root, reading);
  checkNotForProjects(root, reading);
  checkProjectPaths(root, reading);
  checkHooksOff(root, reading);
  reading.misspelt(root, TOP_KEYS);
  reading.misspelt(root.get('sandbox_workspace_write'), WORKSPACE_KEYS, true);
  checkBelowHeader(root, reading);
}

function checkMisplaced(root: Node, reading: CodexReading): void {
  for (const [key, safer] of Object.entries(MISPLACED)) {
    const stray = root.get(key);
    if (stray) reading.ignoredKey(stray, 'Codex ignores this key at the top level', safer);
  }
}

function checkOverridden(root: Node, reading: CodexReading): void {
  const mode = root.get('sandbox_mode');
  const profile = root.get('default_permissions');
  if (mode && profile) {
    reading.ignoredKey(
      mode,
      'default_permissions wins over this in one file',
      'keep one of the two',
    );
  }

  const table = root.get('sandbox_workspace_write');
  if (!table) return;
  if (profile) {
    reading.ignoredKey(table, 'Codex ignores this table beside default_permissions');
  } else if (mode?.value === 'read-only') {
    reading.ignoredKey(table, 'Codex ignores this table in the read-only sandbox');
  }
}

function checkDomains(root: Node, reading: CodexReading): void {
  if (at(root, 'features.network_proxy')) return;
  for (const profile of root.get('permissions')?.children ?? []) {
    const domains = at(profile, 'network.domains');
    if (!domains) continue;
    reading.ignoredKey(domains, 'this does nothing unless features.network_proxy is on');
  }
}

function checkNotForProjects(root: Node, reading: CodexReading): void {
  if (!inProject(reading.source)) return;
  for (const stray of membersAt(root, NOT_FOR_PROJECTS)) {
    reading.ignoredKey(stray, 'Codex ignores this key in a project');
  }
}

function checkProjectPaths(root: Node, reading: CodexReading): void {
  for (const [folder, table] of root.get('projects')?.members ?? []) {
    if (folder === '/' || !folder.endsWith('/')) continue;
    reading.ignoredKey(table, 'with a slash at its end, this path matches no project');
  }
}

function checkHooksOff(root: Node, reading: CodexReading): void {
  if (!inProject(reading.source)) return;
  for (const key of HOOK_SWITCHES) {
    const hooks = at(root, key);
    if (hooks?.value !== false) continue;
    const detail = "this also switches off the user's own hooks, and whatever they guard";
    reading.slip(hooks.label, 'medium', `${key} = false`, detail, 'remove it');
  }
}

function tablesIn(member: Node): readonly Node[] {
  const { key = '' } = member;
  if (NESTED_TABLES.includes(key)) return member.children;
  return PLAIN_TABLES.includes(key) ? [member] : [];
}

/** A key typed at the end of the file lands in the last table. */
function checkBelowHeader(root: Node, reading: CodexReading): void {
  for (const table of root.children.flatMap(tablesIn)) {
    for (const stray of membersAt(table, ['approval_policy', 'sandbox_mode'])) {
      reading.ignoredKey(
        stray,
        'a key below a [table] header belongs to that table, where Codex ignores it',
        'move it above the first table',
      );
    }
  }
}
