import { worse } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { lowerFirst } from '../base/wording.ts';
import { packagesOf } from '../hazards/server-packages.ts';
import { RISKY_VARIABLE } from '../hazards/server-risk.ts';
import type { Grant, ServerGrant } from '../model/grant.ts';
import { READ_ONLY, isReadOnly, withoutSecret } from '../model/server.ts';
import { hideSecrets } from '../secrets/mask.ts';
import type { Comparison, Widening } from './comparison.ts';

/** The `/sse`, `/mcp` or `/` at the end of a URL's path, which only picks the transport. */
const TRANSPORT_SUFFIX = /\/?(sse|mcp)?\/?(?=\?|$)/;
/** A masked credential, or a reference such as `${env:TOKEN}`. To drift they are the same. */
const CREDENTIAL = /•••|\$\{[\w:]*\}/g;

/** What a server runs, whatever its name, its version and the spelling of its launcher. */
interface Essence {
  words: string[];
  offer: string | undefined;
  readOnly: boolean;
  /** Its packages have versions, and its URLs are encrypted. */
  pinned: boolean;
}

const isRunning = (grant: Grant): grant is ServerGrant =>
  grant.role === 'server' &&
  !grant.server.disabled &&
  grant.server.words.length + grant.server.urls.length > 0;

/** MCP servers that are new, or swapped for another program. */
export function* newServers({ before, added, rater }: Comparison): Steps<Widening[]> {
  const fresh = added.filter(isRunning);
  if (fresh.length === 0) return [];
  const old = yield* oneByOne(before.grants.filter(isRunning), essenceOf);

  return yield* oneByOne(fresh, (grant): Widening | [] => {
    const essence = essenceOf(grant);
    if (old.some((other) => isWithin(essence, other))) return [];

    const replaced = before.grants.findLast(
      ({ role, owner, offer }) =>
        role === 'server' && owner === grant.owner && offer === grant.offer,
    );
    const change = whatChanged(replaced, grant);
    const { risk, reason } = rater.rate(grant);
    return {
      source: grant.source,
      span: grant.span,
      before: replaced,
      after: grant,
      risk: worse(risk, 'medium'),
      detail: risk === 'low' ? change : `${change} (${lowerFirst(reason)})`,
      safer: replaced
        ? `go back to ${replaced.text}`
        : 'check who publishes it, and pin its version',
    };
  });
}

function whatChanged(replaced: Grant | undefined, grant: ServerGrant): string {
  if (!replaced) return 'a new MCP server';
  if (!isRunning(replaced)) return 'the server is enabled again';
  if (replaced.text === grant.text) return 'the server now starts with another env or cwd';
  return 'the server now starts differently';
}

function essenceOf({ server, offer }: ServerGrant): Essence {
  const packages = packagesOf(server);
  const withoutVersion = (word: string): string =>
    packages.reduce((text, { spec, name }) => text.replace(spec, name), word);
  const launcher = server.words
    .map(({ value }, index) => withoutVersion(withoutSecret(value, server.words[index - 1]?.value)))
    .filter((word) => !READ_ONLY.test(word) && word !== '-y' && word !== '--yes');
  const urls = server.urls.map(({ value }) => plainUrl(value));
  const variables = [...(server.env?.members.keys() ?? [])].filter((name) =>
    RISKY_VARIABLE.test(name),
  );

  const words = [...launcher, ...urls, ...variables];
  if (server.cwd) words.push(`in ${server.cwd}`);

  const secure = server.urls.every(({ value }) => !value.startsWith('http:'));
  return {
    words: words.map((word) => hideSecrets(word).replace(CREDENTIAL, '?')),
    offer,
    readOnly: isReadOnly(server),
    pinned: secure && packages.every(({ pinned }) => pinned),
  };
}

const plainUrl = (url: string): string =>
  url
    .replace(/^http:/, 'https:')
    .replace(READ_ONLY, '')
    .replace(TRANSPORT_SUFFIX, '');

/** The same program, at most with fewer folders or variables. */
function isWithin(now: Essence, then: Essence): boolean {
  if (then.offer !== now.offer) return false;
  if (then.readOnly && !now.readOnly) return false;
  if (then.pinned && !now.pinned) return false;
  const kept = then.words.filter(
    (word, index) => now.words.includes(word) || !mayGo(word, index, then.words),
  );
  return kept.join('\n') === now.words.join('\n');
}

/** A risky variable, or a folder to serve: a path that is no program, script or value of a flag. */
function mayGo(word: string, index: number, words: readonly string[]): boolean {
  const isFolder = index > 1 && /^[./~]/.test(word) && !words[index - 1]?.startsWith('-');
  return isFolder || RISKY_VARIABLE.test(word);
}
