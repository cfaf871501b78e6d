// Reads which files a project's settings name, and leaves the note that spares the next calls that.
import { existsSync } from 'node:fs';
import { unique } from '../../core/base/collections.ts';
import { contains } from '../../core/base/paths.ts';
import { type Site, machineOf } from '../../core/model/action.ts';
import { expand } from '../../workspace/expand.ts';
import { basisOf, leave } from './demands/take-note.ts';
import { type NamedNote, namedNotePath } from './named-note.ts';
import { Neighbourhood } from './neighbourhood.ts';

export function readAndNoteNamed(site: Site): Pick<NamedNote, 'patterns'> {
  const around = new Neighbourhood(site.folder, machineOf(site));
  const { root } = around.project;
  // With a wildcard right in the project's folder, every new file there would outdate the note.
  const isBusy = (pattern: string): boolean => [root, site.folder].includes(stemOf(pattern));
  // This comes first, so that a change during the reading outdates the note.
  const patternsOfSettings = around.patternsFor(site.folder).filter((pattern) => !isBusy(pattern));
  const settings = basisOf(patternsOfSettings.flatMap(pathsBehind));

  const named = unique(around.named().map(({ pattern }) => pattern));
  const own = named.filter((pattern) => contains(root, pattern));
  const further = basisOf(own.flatMap(pathsBehind));
  const patterns = own.map((pattern) => pattern.replaceAll('**/', ''));

  if (settings && further) {
    const absent = unique([...settings.absent, ...further.absent]);
    const large = [...settings.large, ...further.large];
    const note: NamedNote = {
      version: 1,
      release: VERSION,
      folder: site.folder,
      absent,
      small: [],
      large,
      patterns,
    };
    leave(note, namedNotePath(site), site);
  }
  return { patterns };
}

const stemOf = (pattern: string): string => pattern.split('/*', 1)[0] ?? pattern;

/** What changes when a file that matches comes, goes or changes. */
function pathsBehind(pattern: string): string[] {
  const stem = stemOf(pattern);
  if (!existsSync(stem)) return [highestAbsent(stem)];
  return unique([stem, ...expand(pattern)]);
}

/** One look at `.codex` then stands for all that may come below it. */
function highestAbsent(path: string): string {
  const parent = path.slice(0, path.lastIndexOf('/'));
  return parent === '' || existsSync(parent) ? path : highestAbsent(parent);
}
