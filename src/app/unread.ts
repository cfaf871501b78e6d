// What a use case could not read. Where no findings are shown, it must not pass for an empty file.
import type { Place } from '../core/base/paths.ts';
import { locate, shownPath, whereOf } from '../core/model/located.ts';
import { type Source, isUnknown } from '../core/model/source.ts';
import type { Audit } from '../core/rules/results.ts';
import { UserError } from '../workspace/errors.ts';

export const whyUnread = (source: Source, place: Place): string =>
  `${shownPath(source, place)} is unreadable: ${source.problems[0]?.message}.`;

/** Those of `files` that are unreadable, and the folders among `all` that could hide more. */
export const unreadAmong = (files: readonly Source[], all: readonly Source[]): Source[] =>
  [...files, ...all.filter(({ isFolder }) => isFolder)].filter(isUnknown);

/** A slip in Grantwatch's own settings is a usage error. */
export function checkSettings({ sources, place }: Pick<Audit, 'sources' | 'place'>): void {
  const faults = sources
    .filter(({ folder }) => folder === undefined || folder === place.folder)
    .flatMap((source) =>
      source.problems
        .filter(({ usage }) => usage)
        .map(({ span, message }) => `${whereOf(locate({ source, span }, place))}: ${message}`),
    );
  if (faults.length > 0) throw new UserError(faults.join('\n'));
}
