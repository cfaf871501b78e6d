// Where a stretch of a source is, as people are told it: a path, a line and a column.
import { type Place, below, fromHome } from '../base/paths.ts';
import { Lines, type Position } from '../formats/lines.ts';
import { reveal } from '../secrets/mask.ts';
import { type Source, type Spot, inProject, isDatabase } from './source.ts';

export interface Located extends Spot, Position {
  /** Relative to the audited folder, or starting with `~/`. */
  path: string;
}

const lines = new WeakMap<Source, Lines>();

export function linesOf(source: Source): Lines {
  let own = lines.get(source);
  if (!own) {
    own = new Lines(source.text);
    lines.set(source, own);
  }
  return own;
}

export function shownPath(source: Source, place: Place): string {
  const isProjectFile = inProject(source) && !source.personal;
  const relative = isProjectFile ? below(place.folder, source.path) : undefined;
  return relative ?? fromHome(source.path, place.home);
}

export function locate({ source, span }: Spot, place: Place): Located {
  // A database has no lines. The span is into the text by which the editor shows it.
  const { line, column } = linesOf(source).at(isDatabase(source) ? 0 : span.start);
  return { source, span, path: shownPath(source, place), line, column };
}

export const whereOf = ({ path, line }: Located): string => `${reveal(path)}:${line}`;
