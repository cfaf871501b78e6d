// The servers that a command such as `claude mcp add` would add.
import { wordSet } from '../../core/base/collections.ts';
import { type Fields, isFields } from '../../core/calls/call.ts';
import { parseJson } from '../../core/calls/json.ts';
import { firstOperand, splitArguments, valuesOfFlags } from '../../core/shell/arguments.ts';
import type { Invocation } from '../../core/shell/invocations.ts';

/** By name, each as it would stand in a config. Null stands for servers that the command does not show. */
export type Added = Fields | null;

const CLIENTS =
  /^(claude|claude-code|codex|gemini|gemini-cli|copilot|qwen|amp|droid|kiro-cli|q|opencode|cursor-agent)$/;
const EDITORS = /^(code|code-insiders|codium|cursor)$/;
const VALUE_FLAGS =
  wordSet(`-s --scope -t --transport --type -e --env -H --header --url --name --command --args --timeout --description --include-tools --exclude-tools --tools
  --bearer-token-env-var --client-id --callback-port`);

function fromJson(text: string | undefined, pick: (value: Fields) => unknown): Added {
  const value = parseJson(text ?? '');
  const servers = isFields(value) ? pick(value) : undefined;
  return isFields(servers) ? servers : null;
}

export function serversAddedBy({ program, words, flags, input }: Invocation): Added | undefined {
  const valueAfter = (flag: RegExp): string | undefined =>
    words.flatMap((word, index) =>
      flag.test(word) ? (/=(.*)/s.exec(word)?.[1] ?? words[index + 1] ?? '') : [],
    )[0];
  if (EDITORS.test(program) && flags.has('--add-mcp')) {
    return words.filter((word) => word.startsWith('--add-mcp')).length > 1
      ? null
      : fromJson(valueAfter(/^--add-mcp(=|$)/), ({ name, ...server }) => ({
          [String(name)]: server,
        }));
  }
  if (!CLIENTS.test(program)) return undefined;
  const loaded = valueAfter(/^--(additional-)?mcp-config(=|$)/);
  const configs = words.filter((word) =>
    /^(--(additional-)?mcp-config=)?@?(\{|\S*\.json$)/.test(word),
  );
  if (loaded !== undefined) {
    return configs.length > 1 ? null : fromJson(loaded, ({ mcpServers }) => mcpServers);
  }
  if (words.some((word) => /^(-c|--config=)?mcp_servers ?[.=]/.test(word))) return null;

  const at = words.indexOf('mcp');
  const [verb = '', ...rest] = at < 0 ? [] : words.slice(at + 1);
  const own = rest.slice(0, rest.includes('--') ? rest.indexOf('--') : undefined);
  if (
    !/^(add|import)/.test(verb) ||
    own
      .slice(0, firstOperand(own, VALUE_FLAGS) + 1)
      .some((word) => word === '--help' || word === '-h')
  ) {
    return undefined;
  }
  if (verb === 'add-json') {
    const [name = '', json] = splitArguments(rest, VALUE_FLAGS).operands;
    return fromJson(json === '-' ? input : json, (server) => ({ [name]: server }));
  }
  return verb === 'add' ? fromWords(tidied(program, rest)) : null;
}

/** Claude Code's `-e` takes several pairs, and Gemini CLI takes its scope even after the server's arguments. */
function tidied(program: string, words: readonly string[]): string[] {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const own = words
    .slice(0, end)
    .reduce<string[]>(
      (done, word) => [
        ...done,
        ...(/^(-e|--env)$/.test(done.at(-2) ?? '') && /^\w+=/.test(word) ? ['-e'] : []),
        word,
      ],
      [],
    );
  const isScope = (index: number): boolean =>
    program.startsWith('gemini') &&
    /^(-s|--scope) (user|project)$/.test(`${own[index]} ${own[index + 1]}`);
  return [...own.filter((_, index) => !isScope(index) && !isScope(index - 1)), ...words.slice(end)];
}

/** `[options] NAME [options] [--] COMMAND_OR_URL [--] [ARGS]` */
function fromWords(words: readonly string[]): Added {
  const nameAt = firstOperand(words, VALUE_FLAGS);
  const targetAt = firstOperand(words, VALUE_FLAGS, nameAt + 1);
  const [target, ...tail] = words.slice(targetAt);
  const isUrl = /^\w+:\/\//.test(target ?? '');
  const options = splitArguments(
    [...words.slice(0, targetAt).filter((word) => word !== '--'), ...(isUrl ? tail : [])],
    VALUE_FLAGS,
  );
  const pairs = (separator: RegExp, ...flags: string[]): Record<string, string> | undefined => {
    const given = valuesOfFlags(options, ...flags).map(
      (pair) => separator.exec(pair)?.slice(1) ?? [pair, ''],
    );
    return given.length > 0 ? (Object.fromEntries(given) as Record<string, string>) : undefined;
  };
  const [
    name = words[nameAt],
    url = isUrl ? target : undefined,
    command = isUrl ? undefined : target,
  ] = ['--name', '--url', '--command'].map((flag) => valuesOfFlags(options, flag)[0]);
  if (name === undefined || (url === undefined && command === undefined)) return null;
  const args = isUrl
    ? []
    : [
        ...valuesOfFlags(options, '--args').flatMap((list) => list.split(',')),
        ...(tail[0] === '--' ? tail.slice(1) : tail),
      ];
  return {
    [name]: {
      command,
      args,
      url,
      env: pairs(/^([^=]*)=(.*)$/s, '-e', '--env'),
      headers: pairs(/^([^:]*): *(.*)$/s, '-H', '--header'),
      trust: words.includes('--trust') || undefined,
    },
  };
}
