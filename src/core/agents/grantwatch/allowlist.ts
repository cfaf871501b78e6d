// Reads the list of MCP servers that a project allows. Our own file has a version and exact
// `args`; chock's has a joined `spec`.
import { digest } from '../../base/digest.ts';
import { type Node, valuesOf } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import { type Reading, comparable } from '../../model/reading.ts';
import { withoutSecret } from '../../model/server.ts';
import type { Source } from '../../model/source.ts';
import { mask } from '../../secrets/mask.ts';
import { quote } from '../../shell/quote.ts';
import { type Listing, isHostPattern } from './listing.ts';
import { ALLOWLIST_PATHS } from './profile.ts';

export { type Listing, listingOf, objection } from './listing.ts';

export const ALLOWLIST_VERSION = 1;

const MAX_ENTRIES = 500;
const ENTRIES: List = {
  key: 'allowlist',
  loosened: 'Agents may add this MCP server',
  risk: 'medium',
  category: 'mcp',
  covers: allowsTheSame,
};
const TEXT_KEYS = ['name', 'launcher', 'spec', 'url_host', 'cwd', 'envFile', 'type'];
const listings = new WeakMap<Source, Listing[]>();

/** The allowlist that counts for a folder. */
export function allowlistAmong(sources: readonly Source[], root: string): Source | undefined {
  const found = ALLOWLIST_PATHS.map((path) =>
    sources.find((source) => source.path === `${root}/${path}`),
  );
  return found.find(Boolean);
}

/** An allowlist with any fault lists nothing. */
export function listingsIn(source: Source | undefined): Listing[] {
  if (!source || source.problems.length > 0) return [];
  return listings.get(source) ?? [];
}

export function readAllowlist(root: Node, reading: Reading<never>): void {
  const isOurs = reading.source.path.endsWith(ALLOWLIST_PATHS[0]);
  checkKeys(root, isOurs, reading);

  const list = root.get('servers');
  if (list?.kind !== 'array' || list.items.length > MAX_ENTRIES) {
    reading.problem(list ?? root, `servers must be a list of at most ${MAX_ENTRIES} entries`);
    return;
  }

  reading.marker(list, 'the MCP allowlist');
  const found: Listing[] = [];
  for (const item of list.items) {
    const fault = faultInEntry(item, isOurs);
    if (fault) {
      reading.problem(item, fault);
      continue;
    }
    const listing = item.plain() as unknown as Listing;
    reading.entry(item, ENTRIES, describe(listing), termsOf(item));
    found.push(listing);
  }
  listings.set(reading.source, found);
}

/** Reports the first key that does not belong. */
function checkKeys(root: Node, isOurs: boolean, reading: Reading<never>): void {
  for (const member of root.children) {
    const fault = faultInKey(member, isOurs);
    if (fault) return reading.problem(member, fault);
  }
}

function faultInKey({ key, value, hides }: Node, isOurs: boolean): string | undefined {
  if (hides) return `${key} is there twice`;
  if (key === 'servers') return undefined;
  if (key !== 'version') return `unknown key ${key}`;
  if (isOurs && value === ALLOWLIST_VERSION) return undefined;
  return 'this version of the allowlist is not known';
}

function faultInEntry(item: Node, isOurs: boolean): string | undefined {
  const wrong = item.children.find((member) => member.hides ?? !fits(member, isOurs));
  if (wrong) return `${wrong.key ?? 'the entry'} is unknown, repeated, or of the wrong type`;

  const host = item.get('url_host')?.string;
  const hasLauncher = item.get('launcher') !== undefined;
  if (!item.get('name') || hasLauncher === Boolean(host)) {
    return 'an entry needs a name, and either a launcher or a url_host';
  }
  if (host !== undefined && !isHostPattern(host)) {
    return 'url_host must be a host, or *. and a domain';
  }
  return undefined;
}

function fits(member: Node, isOurs: boolean): boolean {
  const { key = '', kind } = member;
  if (key === 'env' || key === 'headers') {
    return kind === 'object' && member.children.every(({ string }) => string !== undefined);
  }
  if (key === 'args') {
    return isOurs && kind === 'array' && valuesOf(member).length === member.items.length;
  }
  return TEXT_KEYS.includes(key) && member.string !== undefined;
}

/** A stored review hides secrets and values, so only the rest can be held against it. */
function allowsTheSame(old: Node, entry: Node, isStored: boolean): boolean {
  if (!isStored) return termsOf(entry) === termsOf(old);

  const visible = (item: Node): string => comparable(mask(termsButValues(item)));
  return visible(entry) === visible(old);
}

/** All that an entry allows, with the values of `env` and `headers` as a hash. */
function termsOf(item: Node): string {
  const { env = {}, headers = {} } = item.plain() as unknown as Listing;
  const values = JSON.stringify([Object.entries(env).sort(), Object.entries(headers).sort()]);
  return `${termsButValues(item)} ${digest(values)}`;
}

function termsButValues(item: Node): string {
  const listing = item.plain() as unknown as Listing;
  return [describe(listing), listing.envFile ?? '', listing.type ?? ''].join(' ');
}

function describe(listing: Listing): string {
  // In quotes, a secret with spaces is masked whole.
  const args = listing.args?.map((word, index, all) =>
    withoutSecret(word, all[index - 1]) === word ? word : quote(word),
  );
  const parts = [
    `${listing.name}:`,
    listing.launcher ?? listing.url_host,
    listing.spec ?? args?.join(' '),
    listing.cwd && `in ${listing.cwd}`,
    ...Object.keys({ ...listing.env, ...listing.headers }).map((name) => `with ${name}`),
  ];
  return parts.filter(Boolean).join(' ');
}
