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

/**
 * The path by which a host such as GitHub knows a file: from the repository's root, and through no
 * link. The user's own files have none.
 */
export function repositoryPath(
  source: Source,
  { folder, repository = folder }: Place & { repository?: string },
): string | undefined {
  if (!inProject(source) || source.personal) return undefined;
  return below(repository, source.target ?? source.path) ?? below(repository, source.path);
}

/** A database has no lines. Its spans are into the text by which the editor shows it. */
export const positionOf = ({ source, span }: Spot): Position =>
  linesOf(source).at(isDatabase(source) ? 0 : span.start);

export function locate(spot: Spot, place: Place): Located {
  const { source, span } = spot;
  const { line, column } = positionOf(spot);
  return { source, span, path: shownPath(source, place), line, column };
}

export const whereOf = ({ path, line }: Located): string => `${reveal(path)}:${line}`;
