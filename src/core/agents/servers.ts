// Reads MCP servers, which every agent lists in much the same way.
import { type Node, isString } from '../formats/tree.ts';
import type { Reading } from '../model/reading.ts';
import { type Server, commandLine, isReadOnly, serverOf, withoutSecret } from '../model/server.ts';
import { findSecrets, holdsSecret } from '../secrets/detect.ts';
import { HIDDEN } from '../secrets/mask.ts';
import { quote } from '../shell/quote.ts';

/** A key that people use for a note in JSON: `$schema`, `_comment`, `#` or `//`. */
const NOTE_KEY = /^([$_#]|\/\/)/;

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
function argumentsWithSecrets(server: Server, shownWords: readonly string[]): Set<Node> {
  // Some secrets, as in `-H X-API-Key SECRET`, are known only by the words before them.
  const inLine = findSecrets(commandLine(server));
  const holders = new Set<Node>();
  let wordStart = 0;
  for (const [index, { value, node }] of server.words.entries()) {
    const wordEnd = wordStart + quote(value).length;
    const startsHere = inLine.some(({ start }) => start >= wordStart && start < wordEnd);
    if (startsHere || shownWords[index] !== value || findSecrets(`'${value}'`).length > 0) {
      holders.add(node);
    }
    wordStart = wordEnd + 1;
  }
  return holders;
}

export function readSecrets<R>(table: Node | undefined, where: string, reading: Reading<R>): void {
  for (const [name, member] of table?.members ?? []) {
    if (member.kind === 'scalar' && holdsSecret(name, String(member.value ?? ''))) {
      reading.secret(member, `${name} in the ${where}`);
    }
  }
}
