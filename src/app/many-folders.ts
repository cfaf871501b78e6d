// The audits of several folders, as one.
import { contains, dirname } from '../core/base/paths.ts';
import { type Steps, oneByOne } from '../core/base/steps.ts';
import { type Source, belongsToProject, inProject } from '../core/model/source.ts';
import { type Audit, byImportance } from '../core/rules/results.ts';
import type { FolderAudit } from './folder-audit.ts';

export type MergedAudit = Pick<Audit, 'findings' | 'accepted' | 'stale' | 'grants' | 'sources'>;

/** The folder whose audit holds a source. A file of a nested folder belongs to the innermost. */
export function folderOf(source: Source, folders: readonly FolderAudit[]): FolderAudit | undefined {
  return inProject(source) ? folderAt(source.folder ?? '', folders) : folders[0];
}

/** The innermost folder that holds a path, or else the first. */
export function folderAt(path: string, folders: readonly FolderAudit[]): FolderAudit | undefined {
  const [innermost] = folders
    .filter(({ project }) => contains(project.root, path))
    .sort((a, b) => b.project.root.length - a.project.root.length);
  return innermost ?? folders[0];
}

/**
 * Has the first folder audit the open workspace file, where no folder's search would find it. It
 * is in none of their commits, so it counts among the user's own files.
 */
export function assignWorkspaceFile(
  path: string | undefined,
  folders: readonly FolderAudit[],
): void {
  for (const folder of folders) folder.outlying = [];
  const [first] = folders;
  if (path === undefined || !first) return;
  if (folders.some(({ name, project }) => name !== undefined && contains(project.root, path))) {
    return;
  }

  const { locations, root } = first.project;
  const placed = locations.inProject(dirname(path), path);
  if (placed) first.outlying = [{ ...placed, folder: root, personal: true }];
}

export function* mergeAudits(folders: readonly FolderAudit[]): Steps<MergedAudit> {
  const findings = yield* collect(folders, {
    itemsOf: (audit) => audit.findings,
    sourceOf: ({ source }) => source,
    nameOf: ({ rule, span }) => `${rule} ${span.start}`,
  });
  const grants = yield* collect(folders, {
    itemsOf: (audit) => audit.grants,
    sourceOf: ({ source }) => source,
    nameOf: ({ span }) => String(span.start),
  });
  const sources = yield* collect(folders, {
    itemsOf: (audit) => audit.sources,
    sourceOf: (source) => source,
    nameOf: () => '',
  });
  // Only a project's files have these, and its own settings decide.
  const accepted = folders.flatMap((folder) =>
    (folder.audit?.accepted ?? []).filter(({ source }) => folderOf(source, folders) === folder),
  );
  const stale = folders.flatMap(({ audit }) => audit?.stale ?? []);

  findings.sort(byImportance);
  yield;
  return { findings, accepted, stale, grants, sources };
}

interface Part<T> {
  itemsOf: (audit: Audit) => T[];
  sourceOf: (item: T) => Source;
  /** What tells the items of one source apart. */
  nameOf: (item: T) => string;
}

/** Every folder's audit holds the user's own sources. The first that has such an item keeps it. */
function* collect<T>(
  folders: readonly FolderAudit[],
  { itemsOf, sourceOf, nameOf }: Part<T>,
): Steps<T[]> {
  const firstHolders = new Map<string, FolderAudit>();
  const isKeptBy = (folder: FolderAudit, item: T): boolean => {
    const source = sourceOf(item);
    if (belongsToProject(source)) {
      return folders.length === 1 || folderOf(source, folders) === folder;
    }

    const name = `${source.path} ${nameOf(item)}`;
    if (!firstHolders.has(name)) firstHolders.set(name, folder);
    return firstHolders.get(name) === folder;
  };

  let kept: T[] = [];
  for (const folder of folders) {
    if (!folder.audit) continue;
    const items = itemsOf(folder.audit);
    kept = kept.concat(yield* oneByOne(items, (item) => (isKeptBy(folder, item) ? [item] : [])));
  }
  return kept;
}
