// A project's settings can name a file of any name, such as the script of a hook. To learn which
// takes the parsers, so the gate keeps a note of them, which it reads only for a call that writes.
import { matchesWildcard } from '../../core/matching/wildcard.ts';
import type { Site } from '../../core/model/action.ts';
import { type Stamped, notePath, validNote } from './demands/note.ts';

export interface Names {
  isNamed(path: string): boolean;
}

export interface NamedNote extends Stamped {
  /** Absolute, and with wildcards. */
  patterns: string[];
}

export const namedNotePath = (site: Site): string => notePath(site).replace(/json$/, 'named.json');

/** Errs on the side of yes. */
export async function namesAt(site: Site): Promise<Names> {
  const noted = validNote(namedNotePath(site), site) as NamedNote | undefined;
  const { patterns } = noted ?? (await import('./inspect.ts')).readAndNoteNamed(site);
  return { isNamed: (path) => patterns.some((pattern) => matchesWildcard(pattern, path)) };
}
