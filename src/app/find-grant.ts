// Finds the one grant that a user names, as PATH:LINE or by its id.
import { statSync } from 'node:fs';
import { type Place, below, resolve } from '../core/base/paths.ts';
import { didYouMean } from '../core/base/wording.ts';
import { shownPath } from '../core/model/located.ts';
import { type Source, isUnknown } from '../core/model/source.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { UserError } from '../workspace/errors.ts';
import type { Ratings } from './scan.ts';
import { whyUnread } from './unread.ts';

const PATH_AND_LINE = /^(.+):(\d+)$/s;

export function findGrant(name: string, audit: Ratings): RatedGrant {
  const [, path, line] = PATH_AND_LINE.exec(name) ?? [];
  const isNamed = (rated: RatedGrant): boolean => {
    if (path === undefined) return rated.id === name;
    return rated.line === Number(line) && isAt(rated.source, path, audit.place);
  };

  const found = audit.grants.filter(isNamed);
  const [first] = found;
  if (!first) throw new UserError(whyNone(name, path, audit));
  if (found.length > 1) {
    const choices = found.map(({ id, grant }) => `  ${id}  ${grant.text}`);
    throw new UserError(
      [`${name} holds several grants. Name one by its id:`, ...choices].join('\n'),
    );
  }
  return first;
}

/**
 * Refuses a PATH:LINE in a file that was written after the user named it, at `namedAt`. Another
 * rule may have moved to that line.
 */
export function checkLineStands(name: string, { source }: RatedGrant, namedAt: number): void {
  if (!PATH_AND_LINE.test(name)) return;
  const writtenAt = Math.floor(statSync(source.path).mtimeMs);
  // A time in the future comes from another clock, and says nothing.
  if (writtenAt > namedAt && writtenAt <= Date.now()) {
    throw new UserError(
      `The file has just changed, so ${name} may be another rule, and nothing was removed. Look again, or name the grant by its id.`,
    );
  }
}

const isAt = (source: Source, path: string, place: Place): boolean =>
  below(source.path, resolve(path, place)) === '';

function whyNone(name: string, path: string | undefined, { sources, place }: Ratings): string {
  const source = sources.find((each) => isAt(each, path ?? name, place));
  if (source) {
    if (source.problems.length > 0 && !source.root) return whyUnread(source, place);
    if (path === undefined) return `Name the line too, as ${name}:LINE.`;
    return `${name} holds no grant.`;
  }

  if (path !== undefined) {
    const known = sources.map((each) => shownPath(each, place));
    return `${path} is not among the audited files.${didYouMean(path, known)}`;
  }
  const unread = sources.filter(isUnknown).map((each) => whyUnread(each, place));
  return [`No grant has the id ${name}. scan --format json lists them.`, ...unread].join('\n');
}
