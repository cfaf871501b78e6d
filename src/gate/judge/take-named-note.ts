// Reads which files the settings name, and leaves the note that spares the next calls that.
import { existsSync } from 'node:fs';
import { unique } from '../../core/base/collections.ts';
import { type Site, machineOf } from '../../core/model/action.ts';
import { expand } from '../../workspace/expand.ts';
import { basisOf, leave } from './demands/take-note.ts';
import { type NamedNote, namedNotePath } from './named-note.ts';
import { Neighbourhood } from './neighbourhood.ts';

/** Of the user's files, those with hooks. Others, such as `~/.claude.json`, change all day. */
const CAN_NAME = /(settings\.json|config\.toml|hooks(\/\*)?\.json)$/;

export function readAndNoteNamed(site: Site): Pick<NamedNote, 'patterns'> {
  const around = new Neighbourhood(site.folder, machineOf(site));
  const { root, locations } = around.project;
  // With a wildcard right in the project's folder, every new file there would outdate the note.
  const isBusy = (pattern: string): boolean => [root, site.folder].includes(stemOf(pattern));
  const usersOwn = locations.absolute.flatMap(({ path, optional }) =>
    !optional && CAN_NAME.test(path) ? path : [],
  );
  // This comes first, so that a change during the reading outdates the note.
  const patternsOfSettings = around.patternsFor(site.folder).filter((pattern) => !isBusy(pattern));
  const settings = basisOf([...patternsOfSettings, ...usersOwn].flatMap(pathsBehind));

  const named = unique(around.named().map(({ pattern }) => pattern));
  const further = basisOf(named.flatMap(pathsBehind));
  const patterns = named.map((pattern) => pattern.replaceAll('**/', ''));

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
