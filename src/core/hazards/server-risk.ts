import { type Concern, atLeast } from '../base/risk.ts';
import type { Node } from '../formats/tree.ts';
import { type Surroundings, shell } from '../model/action.ts';
import { type Server, commandLine } from '../model/server.ts';
import { parseUrl } from '../model/targets.ts';
import { hasFlag } from '../shell/arguments.ts';
import { type Invocation, POWERSHELLS, SHELLS, invocationsOf } from '../shell/invocations.ts';
import { assess } from './assess.ts';
import { type Package, packagesOf } from './server-packages.ts';

export interface Weakness extends Concern {
  node: Node | undefined;
  safer: string;
}

/** The first version of each package that is free of a known remote code execution or path escape. */
const FIXED_IN = new Map([
  ['mcp-remote', '0.1.16'],
  ['mcp-server-git', '2025.12.18'],
]);
const RISKY_OPTION =
  /^(--(privileged|no-sandbox|registry|index-url|extra-index-url)(=|$)|--net(work)?=host$)/;
export const RISKY_VARIABLE =
  /^(NODE_OPTIONS|LD_PRELOAD|LD_LIBRARY_PATH|DYLD_INSERT_LIBRARIES|PYTHONPATH|PYTHONSTARTUP|BASH_ENV|(HTTPS?|ALL)_PROXY|NODE_TLS_REJECT_UNAUTHORIZED|NPM_CONFIG_REGISTRY|(PIP|UV)_INDEX_URL)$/i;

const nodeWith = ({ words }: Server, text: string): Node | undefined =>
  (words.find(({ value }) => value.includes(text)) ?? words[0])?.node;

export function unpinned(server: Server): Weakness[] {
  return packagesOf(server)
    .filter(({ pinned }) => !pinned)
    .slice(0, 1)
    .map(({ ecosystem, name, spec, version }) => {
      const tagged = ecosystem === 'image' && /\d\.\d/.test(version ?? '');
      return {
        node: nodeWith(server, spec),
        risk: tagged ? 'low' : 'medium',
        reason: tagged
          ? `Whoever owns ${name} can move this tag`
          : `Runs whichever version of ${name} was published last`,
        safer: `pin it: ${name}${ecosystem === 'image' ? '@sha256:<digest>' : name.includes(':') ? ' at a full commit hash' : ecosystem === 'python' ? '==<version>' : '@<version>'}`,
      };
    });
}

export function insecure(server: Server, surroundings: Surroundings): Weakness[] {
  const line = commandLine(server);
  const launcher = server.words[0]?.node;
  const found: Weakness[] = [];
  const add = (
    node: Node | undefined,
    reason: string,
    safer: string,
    risk: Concern['risk'] = 'medium',
  ): void => void found.push({ node, risk, reason, safer });

  const harm = assess(shell(line), surroundings);
  const option = server.words.find(
    ({ value }, index) =>
      RISKY_OPTION.test(value) ||
      (value === 'host' && /^--net(work)?$/.test(server.words[index - 1]?.value ?? '')),
  );
  if (harm.risk === 'high') {
    add(
      option?.node ?? server.words.at(-1)?.node,
      `${harm.reason}, each time it starts`,
      'start a pinned package directly',
      'high',
    );
  } else if (invocationsOf(line).list.some(runsInlineCode)) {
    add(
      launcher,
      'Starts through a shell or inline code, which can hide what runs',
      'name the program in `command` and its arguments in `args`',
    );
  } else if (atLeast(harm.risk, 'medium') && !harm.unreadable) {
    add(
      launcher,
      `${harm.reason}, each time it starts`,
      'start it with ordinary rights, on this machine',
    );
  } else if (option) {
    add(
      option.node,
      `Starts with ${option.value.split('=')[0]}, which takes a protection away`,
      'leave that option out',
    );
  }

  const wholeDisk = server.words
    .slice(1)
    .find(
      ({ value }) =>
        /^(\/|~\/?|\$\{?(env:)?HOME\}?|\$\{userHome\}|[A-Z]:[\\/]?)$/.test(value) ||
        value === surroundings.home,
    );
  if (wholeDisk) {
    add(
      wholeDisk.node,
      'Is given the whole disk or home folder',
      'name only the folders that it needs',
    );
  }

  const addresses = [
    ...server.urls.map((node) => ({ value: node.value, node })),
    ...(line.includes('mcp-remote') ? server.words : []),
  ];
  for (const { value, node } of addresses) {
    const url = parseUrl(value);
    if (
      url &&
      /^(http|ws):$/.test(url.protocol) &&
      !isLoopback(url.hostname) &&
      !/[${]/.test(url.hostname)
    ) {
      add(node, 'Talks plain HTTP, which anyone on the network can read and change', 'use https');
    } else if (url?.username && !url.password) {
      add(
        node,
        'Has a user name in its URL, which can disguise the real host',
        'move the login to a header',
      );
    }
  }
  for (const each of packagesOf(server).filter(isVulnerable)) {
    add(
      nodeWith(server, each.spec),
      `${each.name} ${each.version} has a known vulnerability`,
      `use ${FIXED_IN.get(each.name)} or later`,
    );
  }
  for (const [name, node] of server.env?.members ?? []) {
    if (RISKY_VARIABLE.test(name)) {
      add(
        node,
        `Sets ${name}, which changes what the server loads or whom it talks to`,
        `leave ${name} out`,
        'low',
      );
    }
  }
  return found;
}

export const isLoopback = (host: string): boolean =>
  /^((.+\.)?localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(host);

function runsInlineCode(invocation: Invocation): boolean {
  const { program, words, wraps } = invocation;
  if (SHELLS.has(program)) return hasFlag(invocation, '-c');
  if (program === 'cmd' || POWERSHELLS.has(program)) {
    return words.some((word) => /^(\/[ck]|-c|-command|-e\w*)$/i.test(word));
  }
  const leading = words.slice(0, words.findIndex((word) => !word.startsWith('-')) + 1);
  if (program === 'npx') {
    return wraps === true && leading.some((word) => /^(-c|--call)$/.test(word));
  }
  return (
    /^(node|bun|python|ruby|perl)$/.test(program) &&
    leading.some((word) => /^(-[ecp]|--eval|--print)$/.test(word))
  );
}

function isVulnerable({ name, version = '', pinned }: Package): boolean {
  const fixed = FIXED_IN.get(name);
  return pinned && fixed !== undefined && version.localeCompare(fixed, 'en', { numeric: true }) < 0;
}
