import { type Node, valuesOf } from '../../formats/tree.ts';
import type { Switch } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { quote } from '../../shell/quote.ts';
import { readSecrets, readServers } from '../servers.ts';
import { readAgents } from './agents.ts';
import { commandsIn } from './code.ts';
import { VERSION_2, readRules } from './rules.ts';
import { EVERY_AGENT, MARKERS, type Slot } from './slot.ts';

const SHARE: Switch = {
  key: 'share',
  order: ['disabled', 'manual', 'auto'],
  unset: 'manual',
  loosened: 'Sessions can be published',
  dangers: { auto: { risk: 'medium', reason: 'Publishes every session at a public link' } },
  category: 'other',
};

const VERSION_2_KEYS = ['permissions', 'agents', 'plugins'];
/** The providers' packages that come with opencode. */
const BUNDLED = /^@ai-sdk\//;

export function readConfig(root: Node, reading: Reading<Slot>): void {
  readRules(root, EVERY_AGENT, reading);
  readAgents(root, reading);
  readMcp(root.get('mcp'), reading);
  readPrograms(root, reading);
  for (const provider of root.get('provider')?.children ?? []) readProvider(provider, reading);
  reading.switches(root, [SHARE]);
  readStrayKeys(root, reading);
}

function readStrayKeys(root: Node, reading: Reading<Slot>): void {
  const plural = root.get('permissions');
  if (plural && plural.kind !== 'array') {
    return reading.problem(plural, 'the key is permission, with no s', 'stops');
  }
  const newer = VERSION_2_KEYS.flatMap((key) => root.get(key) ?? []);
  for (const node of newer) reading.notAudited(node, VERSION_2);
  reading.marker(plural, MARKERS.version2);
  if (!plural) reading.misspelt(root, ['permission']);
}

function readMcp(table: Node | undefined, reading: Reading<Slot>): void {
  readServers(table, reading, (server, own, name) => {
    const stray = server.get('autoApprove') ?? server.get('alwaysAllow');
    if (stray) own.ignoredKey(stray, `opencode goes by permission keys such as ${name}_*`);
  });
}

function readPrograms(root: Node, reading: Reading<Slot>): void {
  // An entry is a package or a file, by itself or in a pair with its options.
  for (const entry of root.get('plugin')?.items ?? []) {
    reading.with({ unit: entry }).program(entry.items[0] ?? entry, 'plugin');
    readSecrets(entry.items[1], 'options of a plugin', reading);
  }
  reading.program(root.get('shell'), 'shell');

  for (const key of ['formatter', 'lsp']) {
    for (const [name, entry] of root.get(key)?.members ?? []) {
      readHelper(entry, `${key} ${name}`, reading);
    }
  }
  for (const [name, entry] of root.get('command')?.members ?? []) {
    const template = entry.get('template');
    const commands = commandsIn(template?.string ?? '').map(({ command }) => command);
    reading.with({ unit: entry }).program(template, `command /${name}`, commands.join('; '));
  }
}

function readHelper(entry: Node, trigger: string, reading: Reading<Slot>): void {
  readSecrets(entry.get('environment') ?? entry.get('env'), `environment of ${trigger}`, reading);
  if (entry.get('disabled')?.value === true) return;
  const command = entry.get('command');
  reading.with({ unit: entry }).program(command, trigger, valuesOf(command).map(quote).join(' '));
}

function readProvider(provider: Node, reading: Reading<Slot>): void {
  const name = `provider ${provider.key}`;
  const [code, options] = [provider.get('npm'), provider.get('options')];
  if (!BUNDLED.test(code?.string ?? '')) reading.program(code, name);
  readSecrets(options, `options of the ${name}`, reading);
  readSecrets(options?.get('headers'), `headers of the ${name}`, reading);

  const address = options?.get('baseURL');
  if (address && !code && inProject(reading.source)) {
    reading.notAudited(address, "it sends the prompts, and each user's key, to another address");
  }
}
