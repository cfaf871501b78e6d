// A new `ignore` entry is a widening, but no news to the person who has just asked for it. So the
// editor's views leave those out. Reports, `diff` and live alerts know nothing of this.
import { shortHash } from '../core/base/hash.ts';
import { type Fix, edited } from '../core/fixes/fix.ts';
import type { Grant } from '../core/model/grant.ts';
import type { Source } from '../core/model/source.ts';
import type { Finding } from '../core/rules/results.ts';

export interface OwnIgnore {
  path: string;
  hash: string;
}

const entryOf = ({ source, identity }: Grant): OwnIgnore => ({
  path: source.path,
  hash: shortHash(identity),
});

function isAmong(grant: Grant, entries: readonly OwnIgnore[]): boolean {
  const ofFile = entries.filter(({ path }) => path === grant.source.path);
  return ofFile.some(({ hash }) => hash === entryOf(grant).hash);
}

export function ignoresAddedBy({ source, text }: Fix): OwnIgnore[] {
  const old = source.grants.map(entryOf);
  const added = edited(source, text).grants.filter((grant) => !isAmong(grant, old));
  return added.map(entryOf);
}

/** Whether the finding reports nothing but the person's own entries. */
export function isOwnIgnore({ widening }: Finding, own: readonly OwnIgnore[]): boolean {
  if (!widening) return false;
  const parts = widening.parts ?? [widening];
  return parts.every(({ after }) => after !== undefined && isAmong(after, own));
}

/** An entry that is taken out is forgotten, so that it is reported if it comes back. */
export function stillWritten(own: readonly OwnIgnore[], sources: readonly Source[]): OwnIgnore[] {
  return own.filter((entry) =>
    sources.some(
      ({ path, grants }) => path === entry.path && grants.some((grant) => isAmong(grant, [entry])),
    ),
  );
}
