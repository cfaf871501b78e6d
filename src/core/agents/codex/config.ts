import { portable } from '../../base/paths.ts';
import { type Node, type Scalar, valuesOf } from '../../formats/tree.ts';
import type { Switch } from '../../model/grant.ts';
import { type Reading, at } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { quote } from '../../shell/quote.ts';
import { readHooks } from '../hooks.ts';
import { readKeys } from '../read-keys.ts';
import { readSecrets, readServers } from '../servers.ts';
import { readVariables } from '../variables.ts';
import { readApprovals } from './approvals.ts';
import { knownKeys } from './known-keys.ts';
import { readPermissions, readRoots } from './permissions.ts';
import { checkKeys } from './stray-keys.ts';
import { APPROVAL, DISTRUST, LISTS, SANDBOX, SWITCHES, TRUST, presetMode } from './switches.ts';

export type CodexRule =
  | { type: 'prefix'; pattern: string[][]; anyCase: boolean }
  | { type: 'root'; path: string; profile?: string }
  | { type: 'access'; profile: string; path: string; access: string }
  | { type: 'tool'; server: string; tool?: string; mode: string };

export type CodexReading = Reading<CodexRule>;

export function readConfig(root: Node, reading: CodexReading): void {
  readModes(root, reading);
  checkModes(root, reading);
  reading.switches(root, SWITCHES);
  reading.lists(root, LISTS);
  readRoots(root, reading);
  for (const [name, profile] of root.get('permissions')?.members ?? []) {
    readPermissions(name, profile, reading);
  }
  readServers(root.get('mcp_servers'), reading, readApprovals);
  readHooks(root.get('hooks'), reading);
  readVariables(at(root, 'shell_environment_policy.set'), reading);
  readCredentials(root, reading);
  readNotify(root.get('notify'), reading);
  readProfiles(root, reading);
  readProjects(root, reading);
  checkKeys(root, reading);
  readKeys(root, knownKeys(), reading);
}

function policyOf(approval: Node | undefined): Scalar | undefined {
  if (approval?.get('granular')) return 'granular';
  if (approval?.value === 'on-failure') return 'on-request';
  return approval?.value;
}

const isValueOf = (row: Switch, value: Scalar | undefined): boolean =>
  value !== undefined && row.order.includes(value);

function readModes(table: Node, reading: CodexReading): void {
  const sandbox = table.get('sandbox_mode');
  if (isValueOf(SANDBOX, sandbox?.value)) reading.switch(sandbox, SANDBOX);

  const approval = table.get('approval_policy');
  const policy = policyOf(approval);
  if (isValueOf(APPROVAL, policy)) reading.switch(approval, APPROVAL, policy);

  // It comes after sandbox_mode, since it wins in one file.
  const permissions = table.get('default_permissions');
  const name = permissions?.string;
  if (name === undefined) return;
  const preset = presetMode(name);
  // The name of a profile is no mode to leave out when a rule is rated.
  reading.switch(permissions, { ...SANDBOX, mode: preset !== undefined }, preset ?? name);
}

function checkModes(root: Node, reading: CodexReading): void {
  const sandbox = root.get('sandbox_mode');
  if (sandbox && !isValueOf(SANDBOX, sandbox.value)) {
    reading.problem(sandbox, `sandbox_mode must be one of ${SANDBOX.order.join(', ')}`);
  }

  const approval = root.get('approval_policy');
  const policy = policyOf(approval);
  if (approval && (policy === 'untrusted' || !isValueOf(APPROVAL, policy))) {
    reading.problem(approval, 'approval_policy must be on-request, never or granular');
  }
}

function readCredentials(root: Node, reading: CodexReading): void {
  readSecrets(at(root, 'shell_environment_policy.set'), 'shell environment', reading);
  for (const [name, provider] of root.get('model_providers')?.members ?? []) {
    readSecrets(provider.get('http_headers'), `headers of the provider ${name}`, reading);
    const token = provider.get('experimental_bearer_token');
    if (token) reading.secret(token, `the token of the provider ${name}`);
  }
}

function readNotify(notify: Node | undefined, reading: CodexReading): void {
  const ignored = inProject(reading.source) ? 'Codex ignores notify in a project' : undefined;
  const command = valuesOf(notify).map(quote).join(' ');
  reading.with({ ignored }).program(notify, 'notify', command);
}

function readProfiles(root: Node, reading: CodexReading): void {
  const { version } = reading.source.agent;
  for (const [name, profile] of root.get('profiles')?.members ?? []) {
    const ignored = `Codex ${version} takes this profile from ${name}.config.toml, not from here`;
    readModes(profile, reading.with({ owner: `profile ${name}`, ignored }));
  }

  const chosen = root.get('profile');
  if (!chosen) return;
  if (inProject(reading.source)) reading.ignoredKey(chosen, 'Codex ignores this key in a project');
  else reading.problem(chosen, 'a profile is chosen with --profile, not with this key');
}

function readProjects(root: Node, reading: CodexReading): void {
  if (inProject(reading.source)) return;
  for (const [folder, table] of root.get('projects')?.members ?? []) {
    const level = table.get('trust_level');
    if (!level) continue;
    const row = level.value === 'untrusted' ? DISTRUST : TRUST;
    reading.with({ folder: portable(folder, 'win32') }).entry(level, row, folder);
  }
}

export function readRequirements(root: Node, reading: CodexReading): void {
  for (const key of [
    'allowed_approval_policies',
    'allowed_sandbox_modes',
    'allowed_web_search_modes',
  ]) {
    reading.limit(root.get(key), key, 'mode');
  }
  readHooks(root.get('hooks'), reading);
}
