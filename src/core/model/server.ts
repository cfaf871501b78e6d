import { type Node, type StringNode, isString } from '../formats/tree.ts';
import { isLiteral } from '../secrets/literals.ts';
import { HIDDEN } from '../secrets/mask.ts';
import { isSecretName } from '../secrets/names.ts';
import { parseScript } from '../shell/parse.ts';
import { quote } from '../shell/quote.ts';

/** An MCP server, whichever client's spelling it came in. */
export interface Server {
  name: string;
  /** The command and its arguments, each with the node that spells it. */
  words: { value: string; node: Node }[];
  urls: StringNode[];
  env?: Node;
  envFile?: string;
  headers?: Node;
  cwd?: string;
  type?: string;
  disabled: boolean;
}

export const commandLine = ({ words }: Server): string =>
  words.map(({ value }) => quote(value)).join(' ');

/** `name=value` or `--name=value`. */
const ASSIGNMENT = /^-*([\w-]+)=(.*)$/s;
const FLAG = /^--?[\w-]+$/;
/** A `command` that holds its arguments too. A Windows path with a space in it is none. */
const WHOLE_LINE = /^[^\s\\]+ /;
/** A URL's `?read_only=true`, or the flag `--read-only`. */
export const READ_ONLY = /[?&]read_?only=(true|1)\b|^--read-?only(=true)?$/;

/** Each argument is judged whole, since a secret may hold spaces and quotes. */
export function withoutSecret(word: string, previous = ''): string {
  const [, name = '', value = ''] = ASSIGNMENT.exec(word) ?? [];
  if (isSecretName(name, value) && isLiteral(value)) return word.slice(0, -value.length) + HIDDEN;

  const isValueOfFlag = FLAG.test(previous) && !word.startsWith('-');
  if (!isValueOfFlag) return word;

  const flagName = previous.replace(/^-+/, '');
  return isSecretName(flagName, word) && isLiteral(word) ? HIDDEN : word;
}

const setsReadOnly = ({ key = '', value }: Node): boolean =>
  /READ_?ONLY/i.test(key) && /^(1|true)$/i.test(String(value));

export function isReadOnly({ words, urls, env }: Server): boolean {
  if ([...words, ...urls].some(({ value }) => READ_ONLY.test(value))) return true;
  return env?.children.some(setsReadOnly) ?? false;
}

export function serverOf(name: string, node: Node): Server {
  // Zed's older form keeps the launcher in an object under `command`.
  const command = node.get('command');
  const launcher = command?.kind === 'object' ? command : node;

  return {
    name,
    words: wordsOf(launcher),
    urls: ['url', 'serverUrl', 'httpUrl'].map((key) => node.get(key)).filter(isString),
    env: launcher.get('env') ?? node.get('environment'),
    envFile: node.get('envFile')?.string,
    headers:
      node.get('headers') ?? node.get('http_headers') ?? node.get('requestOptions', 'headers'),
    cwd: node.get('cwd')?.string,
    type: node.get('type')?.string,
    disabled: node.get('disabled')?.value === true || node.get('enabled')?.value === false,
  };
}

function wordsOf(launcher: Node): Server['words'] {
  const command = launcher.get('command') ?? launcher.get('path');
  const args = launcher.get('args')?.items ?? [];

  if (isString(command) && args.length === 0 && WHOLE_LINE.test(command.value)) {
    const [first, second] = parseScript(command.value).commands;
    if (first && !second) return first.words.map(({ value }) => ({ value, node: command }));
  }

  const nodes = [...(command?.strings ?? []), ...args];
  return nodes.map((node) => ({ value: String(node.value ?? ''), node }));
}
