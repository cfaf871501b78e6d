// The commands that the user and the project call dangerous. A fault in their settings must not
// drop one in silence.
import { configIn } from '../../core/agents/grantwatch/config.ts';
import { CONFIG_PATH } from '../../core/agents/grantwatch/profile.ts';
import { unique } from '../../core/base/collections.ts';
import type { Place } from '../../core/base/paths.ts';
import { locate, whereOf } from '../../core/model/located.ts';
import type { Problem, Source } from '../../core/model/source.ts';
import { mayListCommands } from './closer-look.ts';
import type { Neighbourhood } from './neighbourhood.ts';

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

/** The user's own, and the project's both as committed and as they are. */
export async function ownCommandsAround(around: Neighbourhood): Promise<OwnCommands> {
  const { root, machine, context } = around.project;
  const onDisk = [machine.home, root].flatMap(
    (folder) => around.sourceAt(`${folder}/${CONFIG_PATH}`) ?? [],
  );
  // With no git, or in a repository that it refuses, the files on disk still count.
  const committed = await around.committed(CONFIG_PATH).catch(() => undefined);
  const isOtherwise = committed && !onDisk.some(({ text }) => text === committed.text);

  const unread = onDisk.map((source) => unreadList(source, context, 'repair it'));
  if (isOtherwise) unread.push(unreadList(committed, context, 'commit a repair of it'));
  return {
    listed: unique([...onDisk, committed].flatMap((source) => configIn(source)[KEY])),
    unread: unread.filter((list) => list !== undefined),
  };
}

function unreadList(source: Source, place: Place, remedy: string): UnreadList | undefined {
  const problem = mayListCommands(source) && faultOfList(source);
  if (!problem) return undefined;

  const where = whereOf(locate({ source, span: problem.span }, place));
  const words = source.text.replaceAll('\0', '').split(SEPARATORS).filter(Boolean);
  return {
    programs: source.text === '' ? ['*'] : unique(words),
    reason: `May be listed in ${KEY}, which cannot be read until you ${remedy}: ${where}: ${problem.message}`,
  };
}

/** A slip in another setting does the list no harm. */
function faultOfList({ problems, root }: Source): Problem | undefined {
  const ofFile = problems.find(({ usage }) => !usage);
  if (ofFile) return ofFile;

  const list = root?.get(KEY);
  if (!list) return problems[0];
  const { start, end } = list.extent;
  return problems.find(({ span }) => span.start >= start && span.end <= end);
}
