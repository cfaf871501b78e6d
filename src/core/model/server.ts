import { type Node, type StringNode, isString } from '../formats/tree.ts';
import { findSecrets, holdsSecret, isLiteral, isSecretName } from '../secrets/detect.ts';
import { HIDDEN } from '../secrets/mask.ts';
import { parseScript } from '../shell/parse.ts';
import { quote } from '../shell/quote.ts';
import type { Reading } from './reading.ts';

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
/** A key that people use for a note in JSON: `$schema`, `_comment`, `#` or `//`. */
const NOTE_KEY = /^([$_#]|\/\/)/;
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

/**
 * Reads a table of servers by name, or a list of them with a `name` each. `more` reads a client's
 * own keys.
 */
export function readServers<R>(
  table: Node | undefined,
  reading: Reading<R>,
  more?: (node: Node, own: Reading<R>, name: string) => void,
): void {
  if (!table) return;

  for (const node of table.children) {
    const name = node.key ?? node.get('name')?.string ?? 'unnamed';
    if (node.kind === 'object') {
      const own = reading.with({ owner: name });
      readServer(name, node, own);
      more?.(node, own, name);
    } else if (!NOTE_KEY.test(name)) {
      reading.source.problems.push({
        span: node.label,
        message: `the server ${name} must be an object`,
        outcome: 'tolerated',
        hidesServer: true,
      });
    }
  }
  reading.duplicates(table, ...table.children);
}

function readServer<R>(name: string, node: Node, reading: Reading<R>): void {
  const server = serverOf(name, node);
  const { words, env } = server;
  const shownWords = words.map(({ value }, index) => withoutSecret(value, words[index - 1]?.value));
  const text = describe(server, shownWords);
  const variables = env?.members.keys() ?? [];
  const identity = [text, server.cwd, isReadOnly(server), ...variables].join(' ');
  reading.server(node, server, text, identity);

  readSecrets(env, `env of the server ${name}`, reading);
  readSecrets(server.headers, `headers of the server ${name}`, reading);
  for (const setting of settingsWithSecrets(node)) {
    reading.secret(setting, `${setting.key} of the server ${name}`);
  }
  for (const argument of argumentsWithSecrets(server, shownWords)) {
    reading.secret(argument, `an argument of the server ${name}`);
  }

  for (const key of ['headersHelper', 'http_headers_helper']) {
    reading.program(node.get(key), `${key} of ${name}`);
  }
}

function describe({ name, urls, disabled }: Server, shownWords: readonly string[]): string {
  const line = shownWords.map((word) => (word.includes(HIDDEN) ? word : quote(word))).join(' ');
  const parts = [line, ...urls.map(({ value }) => value)].filter(Boolean);
  const what = parts.length > 0 ? parts.join(' ') : 'settings only';
  return disabled ? `${name}: ${what} (disabled)` : `${name}: ${what}`;
}

function settingsWithSecrets(server: Node): Node[] {
  const oauth = server.get('oauth')?.children ?? [];
  return [...server.children, ...oauth].filter((setting) => {
    const key = setting.key ?? '';
    // The command is judged word by word, and an `…env_var` only names a variable.
    if (key === 'command' || key.endsWith('env_var')) return false;
    return isString(setting) && holdsSecret(key, setting.value);
  });
}

/** Several words may share one node, which is reported once. */
function argumentsWithSecrets({ words }: Server, shownWords: readonly string[]): Set<Node> {
  const holders = words.filter(
    ({ value }, index) => shownWords[index] !== value || findSecrets(`'${value}'`).length > 0,
  );
  return new Set(holders.map(({ node }) => node));
}

export function readSecrets<R>(table: Node | undefined, where: string, reading: Reading<R>): void {
  for (const [name, member] of table?.members ?? []) {
    if (member.kind === 'scalar' && holdsSecret(name, String(member.value ?? ''))) {
      reading.secret(member, `${name} in the ${where}`);
    }
  }
}
