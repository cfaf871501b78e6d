// One entry of the MCP allowlist, and whether it covers a server.
import type { Node } from '../../formats/tree.ts';
import type { Server } from '../../model/server.ts';
import { parseUrl } from '../../model/targets.ts';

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

const LOCAL_TYPES = /^(stdio|local)$/i;
const REMOTE_TYPES = /^(http|sse|remote|streamable-?http)$/i;
/** A host with no path or user, or `*.` and a domain that has a dot in it. */
const HOST_PATTERN = /^(\*\.(?=.+\..))?[^*/@\s]+$/;

const hostOf = (url: string): string | undefined => parseUrl(url)?.hostname.replace(/\.$/, '');
const domainOf = (pattern: string): string | undefined =>
  hostOf(`https://${pattern.replace('*.', '')}`);

export const isHostPattern = (pattern: string): boolean =>
  HOST_PATTERN.test(pattern) && Boolean(domainOf(pattern));

/** Whether the type goes without saying for a server with this launcher, or with none. */
function isUsual(type: string | undefined, launcher: string | undefined): boolean {
  const usual = launcher === undefined ? REMOTE_TYPES : LOCAL_TYPES;
  return type === undefined || usual.test(type);
}

function tableOf(node: Node | undefined): Record<string, string> | undefined {
  if (!node?.members.size) return undefined;
  return Object.fromEntries([...node.members].map(([key, { value }]) => [key, String(value)]));
}

/** The entry that would list exactly this server. */
export function listingOf(server: Server): Listing {
  const [launcher, ...args] = server.words.map(({ value }) => value);
  const place =
    launcher === undefined ? { url_host: hostOf(server.urls[0]?.value ?? '') } : { launcher, args };
  return {
    name: server.name,
    ...place,
    cwd: server.cwd,
    envFile: server.envFile,
    type: isUsual(server.type, launcher) ? undefined : server.type,
    env: tableOf(server.env),
    headers: tableOf(server.headers),
  };
}

/** Why the allowlist does not cover a server, if it does not. */
export function objection(server: Server, allowed: readonly Listing[]): string | undefined {
  const differences = allowed
    .filter(({ name }) => name === server.name)
    .map((listing) => differenceFrom(listing, server));
  if (differences.length === 0) return 'is not on the MCP allowlist';
  if (differences.includes(undefined)) return undefined;
  return `differs from its entry on the MCP allowlist in its ${differences[0]}`;
}

function differenceFrom(listing: Listing, server: Server): string | undefined {
  const { launcher, args = [], env, headers, cwd } = listingOf(server);
  // A table with neither only adjusts a server that another file defines.
  const definesOne = launcher !== undefined || server.urls.length > 0;

  if (definesOne && launcher !== listing.launcher) return 'command';
  if (!coversUrls(listing, server)) return 'URL';
  if (launcher !== undefined && !coversArguments(listing, args)) return 'arguments';
  if (canonical(env) !== canonical(listing.env)) return 'env';
  if (canonical(headers) !== canonical(listing.headers)) return 'headers';
  if (cwd !== listing.cwd) return 'cwd';
  if (server.envFile !== listing.envFile) return 'envFile';
  if (!coversType(listing, server)) return 'type';
  return undefined;
}

function coversUrls({ launcher, url_host: pattern }: Listing, { urls }: Server): boolean {
  if (launcher !== undefined) return urls.length === 0;

  const domain = pattern && domainOf(pattern);
  const hosts = urls.map(({ value }) => hostOf(value));
  if (pattern?.startsWith('*.')) return hosts.every((host) => host?.endsWith(`.${domain}`));
  return hosts.every((host) => host === domain);
}

function coversArguments(listing: Listing, args: readonly string[]): boolean {
  if (listing.args) return JSON.stringify(args) === JSON.stringify(listing.args);
  return args.join(' ') === (listing.spec ?? '');
}

const coversType = (listing: Listing, { type }: Server): boolean =>
  listing.type === undefined ? isUsual(type, listing.launcher) : type === listing.type;

const canonical = (table: Record<string, string> = {}): string =>
  JSON.stringify(Object.entries(table).sort());
