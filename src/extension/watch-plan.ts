// Which folders to watch for an audited folder, and what an event in each of them means.
import { existsSync } from 'node:fs';
import type { Depth, FolderAudit } from '../app/folder-audit.ts';
import { unique } from '../core/base/collections.ts';
import { basename, dirname } from '../core/base/paths.ts';
import { isGeneral } from '../core/model/source.ts';
import { expand } from '../workspace/discover.ts';
import { foldersOn } from '../workspace/installed-plugins.ts';
import { realPath, stateFolder } from '../workspace/machine.ts';

export interface Watch {
  folder: string;
  /** Gets the name of the child that changed. */
  listener: (child: string) => void;
}

export interface Reactions {
  /** A path changed that may or may not matter. */
  seen: (path: string) => void;
  /** A source changed. */
  touched: (path: string) => void;
  stale: (depth: Depth) => void;
}

/** The children of a git folder that change with a commit, a checkout or a reset. */
const GIT_EVENTS = /^(HEAD|ORIG_HEAD|packed-refs|COMMIT_EDITMSG|logs)$/;

export function watchesFor(audit: FolderAudit, reactions: Reactions): Watch[] {
  const paths = (audit.input?.sources ?? []).map(({ path }) => path);
  return [
    ...besideSources(audit, paths, reactions),
    ...linkTargets(audit, reactions),
    ...audit.project.locations.absolute.flatMap(({ path }) => awaiting(path, paths, reactions)),
    ...audit.project.named.flatMap(({ pattern }) => awaiting(pattern, paths, reactions)),
    ...shelves(audit, reactions),
    ...ownState(audit, reactions),
    ...commits(audit, reactions),
  ];
}

function when(folder: string, matters: (child: string) => boolean, react: () => void): Watch {
  return {
    folder,
    listener: (child) => {
      if (matters(child)) react();
    },
  };
}

function besideSources(
  { project, name, outlying }: FolderAudit,
  paths: string[],
  { seen }: Reactions,
): Watch[] {
  // A general file of the user's is no source yet, but an edit can make it one.
  const others = [...outlying, ...project.personal.filter(isGeneral)];
  const folders = [...paths, ...others.map(({ path }) => path)].map(dirname);
  if (name !== undefined) folders.push(project.root);
  return unique(folders).map((folder) => ({
    folder,
    listener: (child) => seen(`${folder}/${child}`),
  }));
}

/** A source that is a link changes where its target is. */
function linkTargets({ project }: FolderAudit, { touched }: Reactions): Watch[] {
  const personal = project.personal.map(({ path }) => ({ path, target: realPath(path) }));
  return [...project.discovery.files, ...project.included, ...personal].flatMap(
    ({ path, target = path }) => {
      if (target === path) return [];
      const isTarget = (child: string): boolean => child === basename(target);
      return when(dirname(target), isTarget, () => touched(path));
    },
  );
}

/** For a source that is not there yet, the nearest folder that is. */
function awaiting(pattern: string, known: string[], { stale }: Reactions): Watch[] {
  const segments = pattern.split('/');
  const isOpen = (segment: string, index: number): boolean =>
    index > 0 && (segment.includes('*') || !existsSync(segments.slice(0, index + 1).join('/')));
  const depth = segments.findIndex(isOpen);
  if (depth < 0) return [];

  const folder = segments.slice(0, depth).join('/') || '/';
  const awaited = segments[depth] ?? '';
  const isAwaited = (child: string): boolean => {
    if (!awaited.includes('*')) return child === awaited;
    return child.endsWith(awaited.replaceAll('*', '')) && !known.includes(`${folder}/${child}`);
  };
  return [when(folder, isAwaited, () => stale('files'))];
}

/** An install, an update or a removal shows in the folders above a plugin, or in the registry. */
function shelves({ project }: FolderAudit, reactions: Reactions): Watch[] {
  const search = (): void => reactions.stale('files');
  return project.locations.shelves.flatMap((shelf) => {
    if (!existsSync(shelf.folder)) return awaiting(shelf.folder, [], reactions);

    const above = shelf.levels.flatMap((_, depth) => foldersOn(shelf, depth));
    const watches = above.map((folder) => ({ folder, listener: search }));
    const { registry } = shelf;
    if (registry === undefined) return watches;
    return [...watches, when(dirname(registry), (child) => child === basename(registry), search)];
  });
}

/** The gate's settings, and the stored reviews. */
function ownState({ project }: FolderAudit, reactions: Reactions): Watch[] {
  const state = stateFolder(project.machine);
  const reviews = `${state}/baselines`;
  const reload = (): void => reactions.stale('baselines');

  const ofGate = when(state, (child) => child === 'gate.json', reload);
  if (!existsSync(reviews)) return [ofGate, ...awaiting(reviews, [], reactions)];
  return [ofGate, when(reviews, (child) => child.endsWith('.json'), reload)];
}

function commits({ history }: FolderAudit, { stale }: Reactions): Watch[] {
  const askGit = (): void => stale('git');
  return (history?.gitFolders ?? []).flatMap((folder) => [
    when(folder, (child) => GIT_EVENTS.test(child), askGit),
    ...expand(`${folder}/logs`).map((logs) => ({ folder: logs, listener: askGit })),
  ]);
}
