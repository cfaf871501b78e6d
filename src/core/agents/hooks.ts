import { digest } from '../base/digest.ts';
import type { Concern } from '../base/risk.ts';
import { clip } from '../base/wording.ts';
import { type Node, valuesOf } from '../formats/tree.ts';
import type { Reading } from '../model/reading.ts';
import { hideSecrets } from '../secrets/mask.ts';
import { quote } from '../shell/quote.ts';
import { isOwnHook } from './own-hook.ts';
import { readSecrets } from './servers.ts';
import { readVariables } from './variables.ts';

const COMMAND_KEYS = [
  'command',
  'bash',
  'powershell',
  'linux',
  'osx',
  'windows',
  'commandWindows',
  'command_windows',
  'exec',
];
const SHOWN_LENGTH = 80;

const CALLS_TOOL: Concern = { risk: 'low', reason: 'Calls an MCP tool without asking' };
/** The types of hook that hand a prompt to a model. */
const PROMPTS = new Map<string, Concern>([
  ['agent', { id: 'prompt', risk: 'low', reason: 'Starts a subagent with tools' }],
  ['prompt', { id: 'prompt', risk: 'low', reason: 'Hands a prompt to a model' }],
]);

/** Only our own commands, with nothing beside them that could make them run something else. */
function isGate(hook: Node | undefined): boolean {
  const commands = COMMAND_KEYS.flatMap((key) => hook?.get(key) ?? []);
  return (
    commands.length > 0 &&
    commands.every(({ string }) => isOwnHook(string)) &&
    !['args', 'env', 'hooks', 'url', 'exec', 'prompt', 'server'].some((key) => hook?.get(key))
  );
}

/** The gate by itself, or a group that holds the gate and nothing else, not even a matcher. */
function isGateEntry(entry: Node): boolean {
  const hooks = entry.get('hooks')?.items;
  if (hooks?.length === 1) return isGate(hooks[0]) && entry.members.size === 1;
  return isGate(entry);
}

/**
 * Reads a table of events. Each holds a list of hooks, or a list of groups with their own `hooks`.
 */
export function readHooks<R>(events: Node | undefined, reading: Reading<R>): void {
  for (const [event, list] of events?.members ?? []) {
    const eventName = event.charAt(0).toUpperCase() + event.slice(1);
    const trigger = `${eventName} hook`;

    for (const entry of list.items) {
      if (isGateEntry(entry)) {
        reading.source.ownHooks.push(entry);
        reading.marker(entry, `${trigger} of Grantwatch`);
        continue;
      }
      readHook(entry, trigger, reading);
      for (const hook of entry.get('hooks')?.items ?? []) readHook(hook, trigger, reading);
    }
  }
}

function readHook<R>(hook: Node, trigger: string, reading: Reading<R>): void {
  const own = reading.with({ unit: hook });
  for (const key of COMMAND_KEYS) {
    const command = hook.get(key);
    own.program(command, trigger, withArguments(command?.string, hook.get('args')));
  }

  const url = hook.get('url');
  if (url?.string) own.program(url, trigger, `POST ${quote(url.string)}`);

  readToolCall(hook, trigger, own);
  readPrompt(hook, trigger, own);

  readVariables(hook.get('env'), reading);
  readSecrets(hook.get('env'), `env of a ${trigger}`, reading);
  readSecrets(hook.get('headers'), `headers of a ${trigger}`, reading);
}

function readToolCall<R>(hook: Node, trigger: string, reading: Reading<R>): void {
  const tool = hook.get('tool');
  if (hook.get('type')?.value !== 'mcp_tool' || !tool?.string) return;
  const input = hook.get('input');
  const call = `call ${hook.get('server')?.string ?? ''}/${tool.string}`;
  const keys = [...(input?.members.keys() ?? [])].join(', ');
  reading.program(tool, trigger, keys ? `${call} with ${keys}` : call, { concern: CALLS_TOOL });
}

function readPrompt<R>(hook: Node, trigger: string, reading: Reading<R>): void {
  const type = hook.get('type')?.string ?? '';
  const concern = PROMPTS.get(type);
  const prompt = hook.get('prompt');
  if (!concern || !prompt?.string) return;

  const whole = hideSecrets(prompt.string).replace(/\s+/g, ' ').trim();
  const text = `${type} "${clip(whole, SHOWN_LENGTH)}"`;
  reading.program(prompt, trigger, text, { concern, finePrint: digest(whole) });
}

function withArguments(command: string | undefined, args: Node | undefined): string | undefined {
  if (!command || !args) return command;
  return [command, ...valuesOf(args)].map(quote).join(' ');
}
