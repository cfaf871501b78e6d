// The servers that a command such as `claude mcp add` would add.
import { profileOfProgram, profiles } from '../../core/agents/profiles.ts';
import { wordSet } from '../../core/base/collections.ts';
import { type Fields, isFields } from '../../core/calls/call.ts';
import { parseJson } from '../../core/calls/json.ts';
import type { ServerFacts } from '../../core/model/profile.ts';
import { firstOperand, splitArguments, valuesOfFlags } from '../../core/shell/arguments.ts';
import type { Invocation } from '../../core/shell/invocations.ts';

/** By name, each as it would stand in a config. Null stands for servers that are not shown. */
export type Added = Fields | null;

const VALUE_FLAGS = wordSet(`
  -s --scope -t --transport --type -e --env -H --header --url --name --command --args --timeout
  --description --include-tools --exclude-tools --tools --bearer-token-env-var --client-id
  --callback-port`);

/** A config as an argument: JSON itself, or the name of a JSON file, perhaps after an `@`. */
const CONFIG_ARGUMENT = /^@?(\{|\S*\.json$)/;
const URL_START = /^\w+:\/\//;
const VARIABLE = /^([^=]*)=(.*)$/s;
const HEADER = /^([^:]*): *(.*)$/s;

/** Agents are forks and copies of each other, so each one's flags count for all. */
const ofAnyAgent = <Fact extends keyof ServerFacts>(fact: Fact): NonNullable<ServerFacts[Fact]>[] =>
  profiles.map(({ servers }) => servers[fact]).filter((value) => value !== undefined);

export function serversAddedBy(invocation: Invocation): Added | undefined {
  const { program, words } = invocation;
  const agent = profileOfProgram(program);
  if (!agent) return undefined;

  const servers = valuesAfter(ofAnyAgent('serverFlag'), words);
  if (servers.length > 1) return null;
  if (servers.length === 1) {
    return fromJson(servers[0], ({ name, ...server }) => ({ [String(name)]: server }));
  }

  const configs = valuesAfter(ofAnyAgent('configFlag'), words);
  if (configs.length > 0) {
    // One flag can take several.
    const named = words.filter((word) => CONFIG_ARGUMENT.test(word.replace(/^--[\w-]+=/, '')));
    return named.length > 1
      ? null
      : fromJson(configs[0], (config) => serversIn(config, agent.servers));
  }

  const overrides = ofAnyAgent('override');
  if (words.some((word) => overrides.some((override) => override.test(word)))) return null;
  return bySubcommand(invocation, agent.servers);
}

function valuesAfter(flags: readonly string[], words: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    if (flags.includes(word)) return words[index + 1] ?? '';
    const flag = flags.find((each) => word.startsWith(`${each}=`));
    return flag === undefined ? [] : word.slice(flag.length + 1);
  });
}

/** Undefined unless exactly one of the agent's keys lists servers. */
function serversIn(config: Fields, { keys }: ServerFacts): unknown {
  const tables = keys.map((key) => config[key]).filter((table) => table !== undefined);
  return tables.length === 1 ? tables[0] : undefined;
}

function fromJson(text: string | undefined, pick: (value: Fields) => unknown): Added {
  const value = parseJson(text ?? '');
  const servers = isFields(value) ? pick(value) : undefined;
  return isFields(servers) ? servers : null;
}

function bySubcommand({ words, input }: Invocation, facts: ServerFacts): Added | undefined {
  const at = words.indexOf('mcp');
  if (at < 0) return undefined;
  const [verb = '', ...rest] = words.slice(at + 1);
  if (!/^(add|import)(-[\w-]+)?$/.test(verb)) return undefined;

  const end = rest.includes('--') ? rest.indexOf('--') : rest.length;
  const own = rest.slice(0, end);
  const leading = own.slice(0, firstOperand(own, VALUE_FLAGS) + 1);
  if (leading.includes('--help') || leading.includes('-h')) return undefined;

  if (verb === 'add-json') {
    const [name = '', json] = splitArguments(rest, VALUE_FLAGS).operands;
    return fromJson(json === '-' ? input : json, (server) => ({ [name]: server }));
  }
  if (verb !== 'add') return null;

  const options = withFlagForEachVariable(own);
  const kept = facts.takesScopeLast ? withoutScope(options) : options;
  return fromWords([...kept, ...rest.slice(end)]);
}

/** One `-e` can take several variables. */
function withFlagForEachVariable(words: readonly string[]): string[] {
  const result: string[] = [];
  for (const word of words) {
    const followsVariable = ['-e', '--env'].includes(result.at(-2) ?? '');
    if (followsVariable && /^\w+=/.test(word)) result.push('-e');
    result.push(word);
  }
  return result;
}

function withoutScope(words: readonly string[]): string[] {
  const startsScope = (index: number): boolean =>
    /^(-s|--scope) (user|project)$/.test(`${words[index]} ${words[index + 1]}`);
  return words.filter((_, index) => !startsScope(index) && !startsScope(index - 1));
}

/** `[options] NAME [options] [--] COMMAND_OR_URL [--] [ARGS]` */
function fromWords(words: readonly string[]): Added {
  const nameAt = firstOperand(words, VALUE_FLAGS);
  const targetAt = firstOperand(words, VALUE_FLAGS, nameAt + 1);
  const [target, ...tail] = words.slice(targetAt);
  const isUrl = URL_START.test(target ?? '');

  // What follows a command is that command's, and what follows a URL is more options.
  const leading = words.slice(0, targetAt).filter((word) => word !== '--');
  const options = splitArguments(isUrl ? [...leading, ...tail] : leading, VALUE_FLAGS);
  const given = (...flags: string[]): string[] => valuesOfFlags(options, ...flags);

  const [name = words[nameAt]] = given('--name');
  const [url = isUrl ? target : undefined] = given('--url');
  const [command = isUrl ? undefined : target] = given('--command');
  if (name === undefined || (url === undefined && command === undefined)) return null;

  const listed = given('--args').flatMap((list) => list.split(','));
  const trailing = tail[0] === '--' ? tail.slice(1) : tail;
  const server = {
    command,
    args: isUrl ? [] : [...listed, ...trailing],
    url,
    env: tableOf(given('-e', '--env'), VARIABLE),
    headers: tableOf(given('-H', '--header'), HEADER),
    trust: words.includes('--trust') || undefined,
  };
  return { [name]: server };
}

function tableOf(pairs: readonly string[], form: RegExp): Record<string, string> | undefined {
  if (pairs.length === 0) return undefined;
  const entries = pairs.map((pair) => {
    const [, name = pair, value = ''] = form.exec(pair) ?? [];
    return [name, value] as const;
  });
  return Object.fromEntries(entries);
}
