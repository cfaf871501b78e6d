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

/** Each argument is judged whole, since a secret may hold spaces and quotes. */
export function withoutSecret(word: string, previous = ''): string {
  const [, name = '', value = ''] = /^-*([\w-]+)=(.*)$/s.exec(word) ?? [];
  if (isSecretName(name, value) && isLiteral(value)) return word.slice(0, -value.length) + HIDDEN;
  return /^--?[\w-]+$/.test(previous) &&
    !word.startsWith('-') &&
    isSecretName(previous.replace(/^-+/, ''), word) &&
    isLiteral(word)
    ? HIDDEN
    : word;
}

export const READ_ONLY = /[?&]read_?only=(true|1)\b|^--read-?only(=true)?$/;

export const isReadOnly = ({ words, urls, env }: Server): boolean =>
  [...words, ...urls].some(({ value }) => READ_ONLY.test(value)) ||
  (env?.children ?? []).some(
    ({ key = '', value }) => /READ_?ONLY/i.test(key) && /^(1|true)$/i.test(String(value)),
  );

export function serverOf(name: string, node: Node): Server {
  // Zed's older form keeps the launcher in an object under `command`.
  const launcher = node.get('command')?.kind === 'object' ? (node.get('command') as Node) : node;
  const command = launcher.get('command') ?? launcher.get('path');
  const args = launcher.get('args')?.items ?? [];
  const split =
    isString(command) && args.length === 0 && /^[^\s\\]+ /.test(command.value)
      ? parseScript(command.value).commands
      : [];
  const words =
    command && split.length === 1 && split[0]
      ? split[0].words.map(({ value }) => ({ value, node: command }))
      : [...(command?.strings ?? []), ...args].map((word) => ({
          value: String(word.value ?? ''),
          node: word,
        }));
  return {
    name,
    words,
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

/** Reads a table of servers by name, or a list of them with a `name` each. `more` reads a client's own keys. */
export function readServers<R>(
  table: Node | undefined,
  reading: Reading<R>,
  more?: (node: Node, own: Reading<R>, name: string) => void,
): void {
  for (const node of table?.children ?? []) {
    const name = node.key ?? node.get('name')?.string ?? 'unnamed';
    if (node.kind !== 'object') {
      if (!/^([$_#]|\/\/)/.test(name)) {
        reading.source.problems.push({
          span: node.label,
          message: `the server ${name} must be an object`,
          outcome: 'tolerated',
          hidesServer: true,
        });
      }
      continue;
    }
    const server = serverOf(name, node);
    const own = reading.with({ owner: name });
    const shown = server.words.map(({ value }, index) =>
      withoutSecret(value, server.words[index - 1]?.value),
    );
    const line = shown.map((word) => (word.includes(HIDDEN) ? word : quote(word))).join(' ');
    const text = `${name}: ${[line, ...server.urls.map(({ value }) => value)].filter(Boolean).join(' ') || 'settings only'}${server.disabled ? ' (disabled)' : ''}`;
    own.server(
      node,
      server,
      text,
      [text, server.cwd, isReadOnly(server), ...(server.env?.members.keys() ?? [])].join(' '),
    );
    readSecrets(server.env, `env of the server ${name}`, own);
    readSecrets(server.headers, `headers of the server ${name}`, own);
    for (const member of [...node.children, ...(node.get('oauth')?.children ?? [])]) {
      if (
        isString(member) &&
        member.key !== 'command' &&
        !/env_var$/.test(member.key ?? '') &&
        holdsSecret(member.key ?? '', member.value)
      ) {
        own.secret(member, `${member.key} of the server ${name}`);
      }
    }
    const holders = server.words.filter(
      ({ value }, index) => shown[index] !== value || findSecrets(`'${value}'`).length > 0,
    );
    for (const word of new Set(holders.map((each) => each.node))) {
      own.secret(word, `an argument of the server ${name}`);
    }
    for (const key of ['headersHelper', 'http_headers_helper']) {
      own.program(node.get(key), `${key} of ${name}`);
    }
    more?.(node, own, name);
  }
  if (table) reading.duplicates(table, ...table.children);
}

export function readSecrets<R>(table: Node | undefined, where: string, reading: Reading<R>): void {
  for (const [name, member] of table?.members ?? []) {
    if (member.kind === 'scalar' && holdsSecret(name, String(member.value ?? ''))) {
      reading.secret(member, `${name} in the ${where}`);
    }
  }
}
