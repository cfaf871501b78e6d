import { type Concern, atLeast } from '../base/risk.ts';
import type { Node } from '../formats/tree.ts';
import { type Surroundings, shell } from '../model/action.ts';
import { type Server, commandLine } from '../model/server.ts';
import { parseUrl } from '../model/targets.ts';
import { hasFlag } from '../shell/arguments.ts';
import { type Invocation, invocationsOf } from '../shell/invocations.ts';
import { POWERSHELLS, SHELLS } from '../shell/programs.ts';
import { assess } from './assess.ts';
import { type Package, packagesOf } from './server-packages.ts';

export interface Weakness extends Concern {
  node: Node | undefined;
  safer: string;
}

type ServerWord = Server['words'][number];

/** The first version of each package without a known remote code execution or path escape. */
const FIXED_IN = new Map([
  ['mcp-remote', '0.1.16'],
  ['mcp-server-git', '2025.12.18'],
]);
/** An option that lifts a sandbox, shares the host's network, or picks another registry. */
const RISKY_OPTION =
  /^(--(privileged|no-sandbox|registry|index-url|extra-index-url)(=|$)|--net(work)?=host$)/;
/** A variable that loads code into a program, or changes whom it talks to and trusts. */
export const RISKY_VARIABLE =
  /^(NODE_OPTIONS|LD_PRELOAD|LD_LIBRARY_PATH|DYLD_INSERT_LIBRARIES|PYTHONPATH|PYTHONSTARTUP|BASH_ENV|(HTTPS?|ALL)_PROXY|NODE_TLS_REJECT_UNAUTHORIZED|NPM_CONFIG_REGISTRY|(PIP|UV)_INDEX_URL)$/i;
/** The root, a drive, or the home folder in the spellings of shells and editors. */
const WHOLE_DISK = /^(\/|~\/?|\$\{?(env:)?HOME\}?|\$\{userHome\}|[A-Z]:[\\/]?)$/;
/** The names and addresses of this machine itself. */
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;
/** cmd's `/c` and `/k`, and PowerShell's `-Command` and `-EncodedCommand`. */
const WINDOWS_CODE_FLAG = /^(\/[ck]|-c|-command|-e\w*)$/i;
const INTERPRETERS = /^(node|bun|python|ruby|perl)$/;
const INTERPRETER_CODE_FLAG = /^(-[ecp]|--eval|--print)$/;

export const isLoopback = (host: string): boolean => LOOPBACK.test(host);

const nodeWith = ({ words }: Server, text: string): Node | undefined =>
  (words.find(({ value }) => value.includes(text)) ?? words[0])?.node;

/** Names only the first package, to say one thing once. */
export function unpinned(server: Server): Weakness[] {
  const loose = packagesOf(server).find(({ pinned }) => !pinned);
  if (!loose) return [];

  const { ecosystem, name, spec, version = '' } = loose;
  const node = nodeWith(server, spec);
  const safer = `pin it: ${pinnedForm(loose)}`;
  const hasVersionTag = ecosystem === 'image' && /\d\.\d/.test(version);
  if (hasVersionTag) {
    return [{ node, risk: 'low', reason: `Whoever owns ${name} can move this tag`, safer }];
  }
  const reason = `Runs whichever version of ${name} was published last`;
  return [{ node, risk: 'medium', reason, safer }];
}

function pinnedForm({ ecosystem, name }: Package): string {
  if (ecosystem === 'image') return `${name}@sha256:<digest>`;
  if (name.includes(':')) return `${name} at a full commit hash`;
  if (ecosystem === 'python') return `${name}==<version>`;
  return `${name}@<version>`;
}

export function insecure(server: Server, surroundings: Surroundings): Weakness[] {
  const weaknesses = [
    riskyLaunch(server, surroundings),
    wholeDiskAccess(server, surroundings.home),
    ...addressesOf(server).map(riskyAddress),
    ...vulnerablePackages(server),
    ...riskyVariables(server),
  ];
  return weaknesses.filter((weakness) => weakness !== undefined);
}

/** The worst that is wrong with the command that starts the server. */
function riskyLaunch(server: Server, surroundings: Surroundings): Weakness | undefined {
  const line = commandLine(server);
  const launcher = server.words[0]?.node;
  const harm = assess(shell(line), surroundings);
  const option = riskyOption(server);

  if (harm.risk === 'high') {
    return {
      node: option?.node ?? server.words.at(-1)?.node,
      risk: 'high',
      reason: `${harm.reason}, each time it starts`,
      safer: 'start a pinned package directly',
    };
  }
  if (invocationsOf(line).list.some(runsInlineCode)) {
    return {
      node: launcher,
      risk: 'medium',
      reason: 'Starts through a shell or inline code, which can hide what runs',
      safer: 'name the program in `command` and its arguments in `args`',
    };
  }
  if (atLeast(harm.risk, 'medium') && !harm.unreadable) {
    return {
      node: launcher,
      risk: 'medium',
      reason: `${harm.reason}, each time it starts`,
      safer: 'start it with ordinary rights, on this machine',
    };
  }
  if (option) {
    const [flag] = option.value.split('=');
    return {
      node: option.node,
      risk: 'medium',
      reason: `Starts with ${flag}, which takes a protection away`,
      safer: 'leave that option out',
    };
  }
  return undefined;
}

function riskyOption({ words }: Server): ServerWord | undefined {
  return words.find(({ value }, index) => {
    if (value === 'host') return /^--net(work)?$/.test(words[index - 1]?.value ?? '');
    return RISKY_OPTION.test(value);
  });
}

function runsInlineCode(invocation: Invocation): boolean {
  const { program, words, wraps } = invocation;
  if (SHELLS.has(program)) return hasFlag(invocation, '-c');
  if (program === 'cmd' || POWERSHELLS.has(program)) {
    return words.some((word) => WINDOWS_CODE_FLAG.test(word));
  }

  // Flags after the script or package belong to that.
  const scriptAt = words.findIndex((word) => !word.startsWith('-'));
  const leading = words.slice(0, scriptAt + 1);
  if (program === 'npx') return wraps && leading.some((word) => /^(-c|--call)$/.test(word));
  return INTERPRETERS.test(program) && leading.some((word) => INTERPRETER_CODE_FLAG.test(word));
}

function wholeDiskAccess({ words }: Server, home: string): Weakness | undefined {
  const folder = words.slice(1).find(({ value }) => WHOLE_DISK.test(value) || value === home);
  if (!folder) return undefined;
  return {
    node: folder.node,
    risk: 'medium',
    reason: 'Is given the whole disk or home folder',
    safer: 'name only the folders that it needs',
  };
}

/** `mcp-remote` is a local program that passes everything on to the URL in its arguments. */
function addressesOf(server: Server): ServerWord[] {
  const urls = server.urls.map((node) => ({ value: node.value, node }));
  return commandLine(server).includes('mcp-remote') ? [...urls, ...server.words] : urls;
}

function riskyAddress({ value, node }: ServerWord): Weakness | undefined {
  const url = parseUrl(value);
  if (!url) return undefined;

  const isPlain = url.protocol === 'http:' || url.protocol === 'ws:';
  const hostIsVariable = /[${]/.test(url.hostname);
  if (isPlain && !isLoopback(url.hostname) && !hostIsVariable) {
    return {
      node,
      risk: 'medium',
      reason: 'Talks plain HTTP, which anyone on the network can read and change',
      safer: 'use https',
    };
  }
  if (url.username && !url.password) {
    return {
      node,
      risk: 'medium',
      reason: 'Has a user name in its URL, which can disguise the real host',
      safer: 'move the login to a header',
    };
  }
  return undefined;
}

function riskyVariables({ env }: Server): Weakness[] {
  return [...(env?.members ?? [])]
    .filter(([name]) => RISKY_VARIABLE.test(name))
    .map(([name, node]) => ({
      node,
      risk: 'low',
      reason: `Sets ${name}, which changes what the server loads or whom it talks to`,
      safer: `leave ${name} out`,
    }));
}

function vulnerablePackages(server: Server): Weakness[] {
  return packagesOf(server)
    .filter(isVulnerable)
    .map(({ spec, name, version }) => ({
      node: nodeWith(server, spec),
      risk: 'medium',
      reason: `${name} ${version} has a known vulnerability`,
      safer: `use ${FIXED_IN.get(name)} or later`,
    }));
}

function isVulnerable({ name, version = '', pinned }: Package): boolean {
  const fixed = FIXED_IN.get(name);
  return pinned && fixed !== undefined && version.localeCompare(fixed, 'en', { numeric: true }) < 0;
}
