// The MCP servers that a project allows. Our own file has a version and exact `args`; chock's has a joined `spec`.
import { type Node, valuesOf } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { type Server, withoutSecret } from '../../model/server.ts';
import type { Source } from '../../model/source.ts';
import { parseUrl } from '../../model/targets.ts';
import { quote } from '../../shell/quote.ts';

export interface Listing {
  name: string;
  launcher?: string;
  args?: string[];
  spec?: string;
  url_host?: string;
  cwd?: string;
  envFile?: string;
  type?: string;
  env?: Record<string, string>;
  headers?: Record<string, string>;
}

/** Where both exist, the first counts. */
export const ALLOWLIST_PATHS = [
  '.grantwatch/mcp-allowlist.json',
  '.chock/mcp-allowlist.json',
] as const;
export const ALLOWLIST_VERSION = 1;

const MAX_ENTRIES = 500;
const ENTRIES: List = {
  key: 'allowlist',
  loosened: 'Agents may add this MCP server',
  risk: 'medium',
  category: 'mcp',
};
const LOCAL_TYPES = /^(stdio|local)$/i;
const REMOTE_TYPES = /^(http|sse|remote|streamable-?http)$/i;
const listings = new WeakMap<Source, Listing[]>();

const hostOf = (text: string): string | undefined => parseUrl(text)?.hostname.replace(/\.$/, '');
const isUsual = (type: string | undefined, launcher: string | undefined): boolean =>
  type === undefined || (launcher === undefined ? REMOTE_TYPES : LOCAL_TYPES).test(type);
const tableOf = (node: Node | undefined): Record<string, string> =>
  Object.fromEntries([...(node?.members ?? [])].map(([key, { value }]) => [key, String(value)]));
const canonical = (table: Record<string, string> = {}): string =>
  JSON.stringify(Object.entries(table).sort());

/** An allowlist with any fault lists nothing. */
export const listingsIn = (source: Source | undefined): Listing[] =>
  (source?.problems.length === 0 && listings.get(source)) || [];

export function readAllowlist(root: Node, reading: Reading<never>): void {
  const isOurs = reading.source.path.endsWith(ALLOWLIST_PATHS[0]);
  const list = root.get('servers');
  const stray = root.children.find(
    ({ key, value, hides }) =>
      hides ?? (key !== 'servers' && !(isOurs && key === 'version' && value === ALLOWLIST_VERSION)),
  );
  if (stray) {
    reading.problem(
      stray,
      stray.hides
        ? `${stray.key} is there twice`
        : stray.key === 'version'
          ? 'this version of the allowlist is not known'
          : `unknown key ${stray.key}`,
    );
  }
  if (list?.kind !== 'array' || list.items.length > MAX_ENTRIES) {
    return reading.problem(
      list ?? root,
      `servers must be a list of at most ${MAX_ENTRIES} entries`,
    );
  }
  listings.set(
    reading.source,
    list.items.flatMap((item) => {
      const fault = faultIn(item, isOurs);
      if (fault) return (reading.problem(item, fault), []);
      const listing = item.plain() as unknown as Listing;
      // In quotes, a secret with spaces is masked whole.
      const args = listing.args?.map((word, index, all) =>
        withoutSecret(word, all[index - 1]) === word ? word : quote(word),
      );
      const extras = [
        listing.cwd && `in ${listing.cwd}`,
        ...Object.keys({ ...listing.env, ...listing.headers }).map((name) => `with ${name}`),
      ];
      reading.entry(
        item,
        ENTRIES,
        [
          `${listing.name}:`,
          listing.launcher ?? listing.url_host,
          listing.spec ?? args?.join(' '),
          ...extras,
        ]
          .filter(Boolean)
          .join(' '),
      );
      return listing;
    }),
  );
}

function faultIn(item: Node, isOurs: boolean): string | undefined {
  const fits = (member: Node): boolean => {
    if (/^(env|headers)$/.test(member.key ?? '')) {
      return (
        member.kind === 'object' && member.children.every(({ string }) => string !== undefined)
      );
    }
    if (member.key === 'args') {
      return isOurs && member.kind === 'array' && valuesOf(member).length === member.items.length;
    }
    return (
      /^(name|launcher|spec|url_host|cwd|envFile|type)$/.test(member.key ?? '') &&
      member.string !== undefined
    );
  };
  const wrong = item.children.find((member) => member.hides ?? !fits(member));
  if (wrong) return `${wrong.key ?? 'the entry'} is unknown, repeated, or of the wrong type`;
  const host = item.get('url_host')?.string;
  if (!item.get('name') || !item.get('launcher') === !host) {
    return 'an entry needs a name, and either a launcher or a url_host';
  }
  return host !== undefined &&
    (!/^(\*\.(?=.+\..))?[^*/@\s]+$/.test(host) || !hostOf(`https://${host.replace('*.', '')}`))
    ? 'url_host must be a host, or *. and a domain'
    : undefined;
}

/** The entry that would list exactly this server. */
export function listingOf(server: Server): Listing {
  const [launcher, ...args] = server.words.map(({ value }) => value);
  const [env, headers] = [server.env, server.headers].map((node) =>
    node?.members.size ? tableOf(node) : undefined,
  );
  const place =
    launcher === undefined ? { url_host: hostOf(server.urls[0]?.value ?? '') } : { launcher, args };
  return {
    name: server.name,
    ...place,
    cwd: server.cwd,
    envFile: server.envFile,
    type: isUsual(server.type, launcher) ? undefined : server.type,
    env,
    headers,
  };
}

/** Why the allowlist does not cover a server, if it does not. */
export function objection(server: Server, allowed: readonly Listing[]): string | undefined {
  const differences = allowed
    .filter(({ name }) => name === server.name)
    .map((listing) => differenceFrom(listing, server));
  if (differences.length === 0) return 'is not on the MCP allowlist';
  return differences.includes(undefined)
    ? undefined
    : `differs from its entry on the MCP allowlist in its ${differences[0]}`;
}

function differenceFrom(listing: Listing, server: Server): string | undefined {
  const { launcher, args = [], env, headers, cwd } = listingOf(server);
  const wanted = listing.url_host && hostOf(`https://${listing.url_host.replace('*.', '')}`);
  const hostFits = (url: string): boolean =>
    listing.url_host?.startsWith('*.')
      ? hostOf(url)?.endsWith(`.${wanted}`) === true
      : hostOf(url) === wanted;
  // A table with neither only adjusts a server that another file defines.
  const definesOne = launcher !== undefined || server.urls.length > 0;
  if (definesOne && launcher !== listing.launcher) return 'command';
  if (
    listing.launcher === undefined
      ? !server.urls.every(({ value }) => hostFits(value))
      : server.urls.length > 0
  ) {
    return 'URL';
  }
  if (
    launcher !== undefined &&
    (listing.args
      ? JSON.stringify(args) !== JSON.stringify(listing.args)
      : args.join(' ') !== (listing.spec ?? ''))
  ) {
    return 'arguments';
  }
  if (canonical(env) !== canonical(listing.env)) return 'env';
  if (canonical(headers) !== canonical(listing.headers)) return 'headers';
  if (cwd !== listing.cwd) return 'cwd';
  if (server.envFile !== listing.envFile) return 'envFile';
  return (
    listing.type === undefined
      ? isUsual(server.type, listing.launcher)
      : server.type === listing.type
  )
    ? undefined
    : 'type';
}

/** The allowlist that counts for a folder. */
export const allowlistAmong = (sources: readonly Source[], root: string): Source | undefined =>
  ALLOWLIST_PATHS.map((path) => sources.find((source) => source.path === `${root}/${path}`)).find(
    Boolean,
  );
