// Files that opencode runs: plugins, tools, and the shell lines in a command's prompt. Each becomes
// a small tree, which is all that a baseline stores of it.
import { digest } from '../../base/digest.ts';
import { basename } from '../../base/paths.ts';
import { formatOf } from '../../formats/index.ts';
import { Node, type Span } from '../../formats/tree.ts';
import type { Reading } from '../../model/reading.ts';
import { quote } from '../../shell/quote.ts';
import { isGatePlugin } from './gate-plugin.ts';
import type { Slot } from './slot.ts';

const DIGEST = 'digest';
const SHOWN_DIGITS = 12;
const COMMANDS = 'commands';
/** !`command`, whose output goes into the prompt. */
const SHELL_LINE = /!`([^`]+)`/g;

function rootWith(key: string, member: Node, text: string): { root: Node } {
  const root = new Node('object', { start: 0, end: text.length });
  root.set(key, member.span, member);
  return { root };
}

const digestOf = (text: string): string => digest(text.replaceAll('\r\n', '\n').trim());

/** We cannot tell what code does, only that it has changed. */
export const script = formatOf('code', (text) => {
  if (text.trim() === '') return {};
  const firstLine = { start: 0, end: text.search(/[\r\n]|$/) };
  return rootWith(DIGEST, new Node('scalar', firstLine, digestOf(text)), text);
});

export function readScript<R>(trigger: string, root: Node, reading: Reading<R>): void {
  const node = root.get(DIGEST);
  const version = node?.string?.slice(0, SHOWN_DIGITS);
  const text = quote(`${basename(reading.source.path)}@${version}`);
  reading.program(node, trigger, text, { finePrint: node?.string });
}

export function readPlugin(root: Node, reading: Reading<Slot>): void {
  const { source } = reading;
  if (isGatePlugin(source.text)) source.ownHooks.push(root);
  else readScript('plugin', root, reading);
}

export const commandsIn = (prompt: string): { command: string; span: Span }[] =>
  [...prompt.matchAll(SHELL_LINE)].map(({ 0: whole, 1: command = '', index }) => ({
    command,
    span: { start: index, end: index + whole.length },
  }));

export const prompt = formatOf('code', (text) => {
  const list = new Node('array', { start: 0, end: text.length });
  for (const { command, span } of commandsIn(text)) list.push(new Node('scalar', span, command));
  return rootWith(COMMANDS, list, text);
});

export function readPrompt(root: Node, reading: Reading<Slot>): void {
  const trigger = `command /${basename(reading.source.path).replace(/\.md$/, '')}`;
  for (const node of root.get(COMMANDS)?.items ?? []) reading.program(node, trigger);
}
