// On Windows one line may go to PowerShell, cmd or Git Bash, and the event does not always say
// which.
import { type Action, shell } from '../model/action.ts';
import type { Write } from './call.ts';

/** PowerShell's `&` at the start of a command, as in `& "C:/tool.exe"`. */
const CALL_OPERATOR = /(^|[;|(\n])\s*&\s+/g;
/** A flag that a colon joins to its value, as in `-Path:notes.txt`. */
const FLAG_WITH_COLON = /(\s-[a-z]+):(?=\S)/gi;

/** PowerShell and cmd end a line at a carriage return, which to bash is part of a word. */
const withLineFeeds = (command: string): string => command.replace(/\r\n?/g, '\n');

export const withBothLineEnds = (action: Action): Action[] =>
  action.kind === 'shell' && action.command.includes('\r')
    ? [action, shell(withLineFeeds(action.command))]
    : [action];

/**
 * A PowerShell or cmd line as bash would spell it: no backslash in a path, no `&` before a program,
 * no colon after a flag.
 */
export const asBash = (command: string): string =>
  withLineFeeds(command)
    .replaceAll('\\', '/')
    .replace(CALL_OPERATOR, '$1')
    .replace(FLAG_WITH_COLON, '$1 ');

/** Git Bash calls a drive `/c`. */
const withDrive = (write: Write): Write => ({
  ...write,
  path: write.path.replace(/^\/([a-z])\//i, (_, drive: string) => `${drive.toUpperCase()}:/`),
});

const deletes = (write: Write): boolean => write.apply('') === null;

/**
 * Adds the files that only the respelled line names. Their text is not known, since the respelling
 * may have changed it.
 */
export function bothReadings(plain: readonly Write[], respelled: readonly Write[]): Write[] {
  const known = new Set(plain.map(({ path }) => path));
  const more = respelled
    .filter(({ path }) => !known.has(path))
    .map((write) => (deletes(write) ? write : { ...write, apply: () => undefined }));
  return [...plain, ...more].map(withDrive);
}
