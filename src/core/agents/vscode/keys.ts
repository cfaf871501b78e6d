// What a key of each auto-approve setting matches.
import { memoize } from '../../base/memo.ts';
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

const MATCH_ALL = ['.*', '^', '$', '^$', '^\\s*$'];
const never = (dead: string): Key => ({
  test: new BoundedTest(() => false, 0),
  prefix: '',
  targets: () => [],
  dead,
});
const isWordCharacter = (character: string): boolean => /\w/.test(character);

/** A built-in regex is known to be quick, and needs no timer. */
function terminalKey(key: string, builtIn = false): Key {
  const [, body, flags = ''] = /^\/(.+)\/([dgimsuvy]*)$/s.exec(key) ?? [];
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
  const prefix =
    regex.ignoreCase || regex.multiline || /^[^(]*\||\)[^(]*\|/.test(body)
      ? ''
      : (/^\^([a-z]+)(?![a-z?*{])/.exec(body)?.[1] ?? '');
  return {
    test,
    prefix,
    inexact: true,
    targets: () =>
      /^(\^?\.[*+]\$?|\^|\$)$/.test(body) ? everything.shell : shellTargets(...regexShapes(regex)),
  };
}

function literalKey(key: string): Key {
  if (key === '' || key.includes('*')) {
    return never(
      key === ''
        ? 'an empty key never matches'
        : '* is a literal character here: leave it out, or write a /regex/',
    );
  }
  if (key.startsWith('^')) return never('a regex must stand between slashes');
  const isPath = /[/\\]/.test(key);
  const stem = key.replaceAll('\\', '/');
  const startsWith = (text: string): boolean =>
    text.startsWith(stem) &&
    isWordCharacter(stem.slice(-1)) !== isWordCharacter(text.charAt(stem.length));
  const test = new BoundedTest(
    (text) =>
      isPath
        ? [text, text.replace(/^\.[/\\]/, '')].some((each) =>
            startsWith(each.replaceAll('\\', '/')),
          )
        : startsWith(text),
    0,
  );
  return {
    test,
    prefix: isPath ? '' : key,
    targets: () => [...prefixTargets(key.trimEnd()), ...shellTargets([key, ''])],
  };
}

function urlKey(key: string): Key {
  const [, scheme = '*', host = '', port, path = ''] =
    /^(?:([^/:]+):\/\/)?([^/:]*)(?::(\d+|\*))?(.*)$/s.exec(key.replace(/\/+$/, '')) ?? [];
  const test = new BoundedTest((text) => {
    const url = parseUrl(text);
    if (!url || !matchesWildcard(scheme, url.protocol.slice(0, -1))) return false;
    const pattern = host.toLowerCase();
    const hostFits = matchesWildcard(pattern, url.hostname) || `*.${url.hostname}` === pattern;
    const portFits =
      port === '*' ||
      (port ?? '') === (/^\w+:\/\/[^/]*:(\d+)/.exec(text)?.[1] ?? '') ||
      (port === undefined && host.endsWith('*'));
    const own = url.pathname.replace(/\/+$/, '');
    // A `*` in the host crosses slashes too.
    const spans =
      port === undefined &&
      [pattern + path, `${pattern}${path}/*`].some(
        (whole) => pattern.includes('*') && matchesWildcard(whole, url.host + own),
      );
    return (
      spans ||
      (hostFits && portFits && (matchesWildcard(path, own) || matchesWildcard(`${path}/*`, own)))
    );
  }, 0);
  return { test, prefix: '', targets: () => urlTargets(key) };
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
export const usersKey = memoize((table: Table, key: string): { match: Key; targets: Target[] } => {
  const match = KEYS[table](key);
  return { match, targets: match.targets() };
});
