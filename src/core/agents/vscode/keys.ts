// What a key of each auto-approve setting matches.
import { memoizeByAll } from '../../base/memo.ts';
import { BoundedTest, boundedRegex } from '../../matching/bounded.ts';
import { globTest } from '../../matching/glob.ts';
import { regexShapes } from '../../matching/regex-shapes.ts';
import { matchesWildcard } from '../../matching/wildcard.ts';
import type { Target } from '../../model/grant.ts';
import {
  everything,
  parseUrl,
  prefixTargets,
  shellTargets,
  urlTargets,
} from '../../model/targets.ts';

export interface Key {
  test: BoundedTest;
  /** What every match starts with. */
  prefix: string;
  targets(): Target[];
  dead?: string;
  inexact?: boolean;
}

/** The only regexes that VS Code lets match the empty string. */
const MATCH_ALL = ['.*', '^', '$', '^$', '^\\s*$'];
/** `/body/flags` */
const REGEX_KEY = /^\/(.+)\/([dgimsuvy]*)$/s;
/** A body that matches every command: `.*` or `.+` with or without anchors, or a lone anchor. */
const ANY_COMMAND = /^(\^?\.[*+]\$?|\^|\$)$/;
/** A `|` that may stand outside every group, so that a match can start in two ways. */
const TOP_LEVEL_CHOICE = /^[^(]*\||\)[^(]*\|/;
/** The letters after a leading `^`, unless the last of them is optional. */
const LEADING_WORD = /^\^([a-z]+)(?![a-z?*{])/;
/** `scheme://host:port/path`, of which each part may be missing. */
const URL_KEY = /^(?:([^/:]+):\/\/)?([^/:]*)(?::(\d+|\*))?(.*)$/s;
/** The port as a URL spells it. The parser drops a default one. */
const WRITTEN_PORT = /^\w+:\/\/[^/]*:(\d+)/;

const never = (dead: string): Key => ({
  test: new BoundedTest(() => false, 0),
  prefix: '',
  targets: () => [],
  dead,
});
const isWordCharacter = (character: string): boolean => /\w/.test(character);

/** A built-in regex is known to be quick, and needs no timer. */
function terminalKey(key: string, builtIn = false): Key {
  const [, body, flags = ''] = REGEX_KEY.exec(key) ?? [];
  if (body === undefined) return literalKey(key);

  let regex: RegExp;
  try {
    regex = new RegExp(body, flags.replace('g', ''));
  } catch {
    return never('this is not a valid regex, so it never matches');
  }

  const test = builtIn ? new BoundedTest((text) => regex.test(text), -1) : boundedRegex(regex);
  if (test.test('') && !MATCH_ALL.includes(body)) {
    return never('VS Code discards a regex that matches the empty string');
  }
  return {
    test,
    prefix: literalStart(body, regex),
    inexact: true,
    targets: () =>
      ANY_COMMAND.test(body) ? everything.shell : shellTargets(...regexShapes(regex)),
  };
}

/** What every match starts with, as far as that is plain to see. */
function literalStart(body: string, { ignoreCase, multiline }: RegExp): string {
  if (ignoreCase || multiline || TOP_LEVEL_CHOICE.test(body)) return '';
  return LEADING_WORD.exec(body)?.[1] ?? '';
}

function literalKey(key: string): Key {
  if (key === '') return never('an empty key never matches');
  if (key.includes('*')) {
    return never('* is a literal character here: leave it out, or write a /regex/');
  }
  if (key.startsWith('^')) return never('a regex must stand between slashes');

  const stem = key.replaceAll('\\', '/');
  // The key must end at a word boundary, as with `\b`.
  const matchesWord = (text: string): boolean =>
    text.startsWith(stem) &&
    isWordCharacter(stem.slice(-1)) !== isWordCharacter(text.charAt(stem.length));
  // A path matches with either kind of slash, and after a `./`.
  const matchesPath = (text: string): boolean => {
    const path = text.replaceAll('\\', '/');
    return matchesWord(path) || matchesWord(path.replace(/^\.\//, ''));
  };

  const isPath = stem.includes('/');
  return {
    test: new BoundedTest(isPath ? matchesPath : matchesWord, 0),
    prefix: isPath ? '' : key,
    targets: () => [...prefixTargets(key.trimEnd()), ...shellTargets([key, ''])],
  };
}

interface UrlPattern {
  scheme: string;
  host: string;
  port?: string;
  path: string;
}

function urlKey(key: string): Key {
  const [, scheme = '*', host = '', port, path = ''] = URL_KEY.exec(withoutEndSlash(key)) ?? [];
  const pattern = { scheme, host: host.toLowerCase(), port, path };
  const test = new BoundedTest((text) => matchesUrl(pattern, text), 0);
  return { test, prefix: '', targets: () => urlTargets(key) };
}

const withoutEndSlash = (text: string): string => text.replace(/\/+$/, '');
const isAtOrBelow = (pattern: string, text: string): boolean =>
  matchesWildcard(pattern, text) || matchesWildcard(`${pattern}/*`, text);

function matchesUrl(pattern: UrlPattern, text: string): boolean {
  const { scheme, host, port, path } = pattern;
  const url = parseUrl(text);
  if (!url || !matchesWildcard(scheme, url.protocol.slice(0, -1))) return false;
  const ownPath = withoutEndSlash(url.pathname);

  // A `*` in the host crosses slashes too.
  const mayCross = port === undefined && host.includes('*');
  if (mayCross && isAtOrBelow(host + path, url.host + ownPath)) return true;

  const hostFits = matchesWildcard(host, url.hostname) || host === `*.${url.hostname}`;
  return hostFits && portFits(pattern, text) && isAtOrBelow(path, ownPath);
}

function portFits({ host, port }: UrlPattern, url: string): boolean {
  if (port === '*') return true;
  if (port === undefined && host.endsWith('*')) return true;
  return port === WRITTEN_PORT.exec(url)?.[1];
}

const editKey = (glob: string): Key => ({
  test: globTest(glob),
  prefix: '',
  targets: () => [{ kind: 'edit', glob }],
});

export type Table = 'terminal' | 'url' | 'edit';
export const KEYS: Record<Table, (key: string, builtIn?: boolean) => Key> = {
  terminal: terminalKey,
  url: urlKey,
  edit: editKey,
};

/** A key in a settings file. Most recur: in the baseline, and after a keystroke. */
export const usersKey = memoizeByAll(
  (table: Table, key: string): { match: Key; targets: Target[] } => {
    const match = KEYS[table](key);
    return { match, targets: match.targets() };
  },
);
