import type { Place } from '../core/base/paths.ts';
import { shownPath } from '../core/model/located.ts';
import { type Source, isUnknown } from '../core/model/source.ts';
import { tell } from './terminal.ts';

export const whyUnread = (source: Source, place: Place): string =>
  `${shownPath(source, place)} is unreadable: ${source.problems[0]?.message}.`;

/** For commands that print no findings, so that a file they could not read does not pass for an empty one. Returns how many there are. */
export function tellUnread(sources: readonly Source[], place: Place, consequence: string): number {
  const unread = sources.filter(isUnknown);
  for (const source of unread) tell(`${whyUnread(source, place)} ${consequence}`);
  return unread.length;
}
