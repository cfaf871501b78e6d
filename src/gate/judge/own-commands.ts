// The commands that the user and the project call dangerous. A fault in their settings must not
// drop one in silence.
import { configIn } from '../../core/agents/grantwatch/config.ts';
import { unique } from '../../core/base/collections.ts';
import type { Place } from '../../core/base/paths.ts';
import { locate, whereOf } from '../../core/model/located.ts';
import type { Source } from '../../core/model/source.ts';
import type { Versions } from './demands/configs.ts';
import { faultOfList, isUnreadable } from './demands/faults.ts';

export interface OwnCommands {
  listed: string[];
  unread: UnreadList[];
}

/** A list of dangerous commands that could not be read in full. */
export interface UnreadList {
  /** Any program that it may name, as an entry would. */
  programs: string[];
  /** Names the file, the line and the fault. */
  reason: string;
}

const KEY = 'extraDangerousCommands';
/** What stands between two words of JSON, however it is broken. */
const SEPARATORS = /[\s"'`“”‘’,:[\]{}]+/;
/** The key in any likely spelling, or the NUL bytes that hide it. */
const NAMES_KEY = /extra.?danger|dangerous.?command|\0/i;

/** Both as committed and as they are on disk. */
export function ownCommandsIn(files: readonly Versions[], place: Place): OwnCommands {
  const sources = files.flatMap(({ onDisk, committed }) => [onDisk, committed]);
  const unread = files.flatMap(({ onDisk, committed }) => {
    const isOtherwise = committed && committed.text !== onDisk?.text;
    return [
      onDisk && unreadList(onDisk, place, 'repair it'),
      isOtherwise ? unreadList(committed, place, 'commit a repair of it') : undefined,
    ];
  });
  return {
    listed: unique(sources.flatMap((source) => configIn(source)[KEY])),
    unread: unread.filter((list) => list !== undefined),
  };
}

function unreadList(source: Source, place: Place, remedy: string): UnreadList | undefined {
  const problem = (NAMES_KEY.test(source.text) || isUnreadable(source)) && faultOfList(source, KEY);
  if (!problem) return undefined;

  const where = whereOf(locate({ source, span: problem.span }, place));
  const words = source.text.replaceAll('\0', '').split(SEPARATORS).filter(Boolean);
  return {
    programs: source.text === '' ? ['*'] : unique(words),
    reason: `May be listed in ${KEY}, which cannot be read until you ${remedy}: ${where}: ${problem.message}`,
  };
}
