import { type FSWatcher, watch } from 'node:fs';
import { stat } from 'node:fs/promises';
import { type Disposable, type Uri, workspace } from 'vscode';
import type { Depth, FolderAudit } from '../app/folder-audit.ts';
import { placeAmong } from '../core/agents/includes.ts';
import { startsPart } from '../core/agents/plugins/screen.ts';
import { groupBy } from '../core/base/collections.ts';
import { basename, below, dirname } from '../core/base/paths.ts';
import type { Steps } from '../core/base/steps.ts';
import { discover } from '../workspace/discover.ts';
import { toCorePath } from '../workspace/machine.ts';
import { inSlices } from '../workspace/slices.ts';
import { type Reactions, type Watch, watchesFor } from './watch-plan.ts';

const BATCH_MS = 150;
/** SQLite writes to a journal beside the database first. */
const JOURNAL_SUFFIX = /(?<=\.vscdb)-(wal|journal)$/;
/** What lies inside node_modules or .git, by either system's separator. */
const INSIDE_SKIPPED = /[/\\](node_modules|\.git)[/\\]/;
/** Those two folders themselves, and what lies inside. */
const SKIPPED = /\/(node_modules|\.git)(\/|$)/;

function couldBeSource({ project, outlying }: FolderAudit, path: string): boolean {
  if (outlying.some((placed) => placed.path === path)) return true;

  const { locations, root, named } = project;
  if (placeAmong(named, path)) return true;

  const relative = below(root, path);
  const isSearched = relative !== undefined && !relative.includes('/node_modules/');
  if (isSearched && locations.inProject(root, path)) return true;
  return Boolean(locations.onMachine(path));
}

/**
 * Tells when a source, a baseline or a commit changes, and does nothing in between.
 * The folders that matter are watched directly, so that `files.watcherExclude` cannot hide them.
 * The editor's own watcher adds the sources that appear anywhere else in the workspace.
 */
export class Watchers implements Disposable {
  private readonly direct = new Set<FSWatcher>();
  private inWorkspace?: Disposable;
  private folders: readonly FolderAudit[] = [];
  private readonly created = new Set<string>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly touched: (path: string) => void,
    private readonly stale: (depth: Depth) => void,
  ) {}

  *follow(folders: readonly FolderAudit[]): Steps<void> {
    this.folders = folders;
    const reactions: Reactions = {
      seen: (path) => this.seen(path),
      touched: this.touched,
      stale: this.stale,
    };
    const watches = folders.flatMap((folder) => watchesFor(folder, reactions));

    // The old watchers close only once the new ones are open, so that no event falls in between.
    const old = [...this.direct];
    for (const [folder, own] of groupBy(watches, (each) => each.folder)) {
      this.watchDirectly(folder, own);
      yield;
    }
    for (const watcher of old) {
      watcher.close();
      this.direct.delete(watcher);
      yield;
    }
    this.inWorkspace ??= this.watchWorkspace();
  }

  dispose(): void {
    for (const watcher of this.direct) watcher.close();
    this.inWorkspace?.dispose();
    clearTimeout(this.timer);
  }

  private watchDirectly(folder: string, watches: readonly Watch[]): void {
    try {
      const watcher = watch(folder, (_, child) => {
        for (const { listener } of watches) listener(child ?? '');
      });
      watcher.on('error', () => this.stale('files'));
      this.direct.add(watcher);
    } catch {
      // The folder has gone, or the system has no watches left. The editor's watcher remains.
    }
  }

  private seen(changed: string): void {
    const path = changed.replace(JOURNAL_SUFFIX, '');
    if (this.folders.some((folder) => folder.hasSource(path) || couldBeSource(folder, path))) {
      this.touched(path);
      if (this.wasConsulted(path)) this.stale('files');
    } else if (basename(path) === '.gitignore') {
      this.stale('git');
    } else if (this.isKnownFolder(path) || this.wasConsulted(path)) {
      this.stale('files');
    }
  }

  private watchWorkspace(): Disposable {
    const watcher = workspace.createFileSystemWatcher('**/*');
    const seen = ({ fsPath }: Uri): void => {
      if (!INSIDE_SKIPPED.test(fsPath)) this.seen(toCorePath(fsPath));
    };
    watcher.onDidCreate((uri) => {
      seen(uri);
      this.created.add(toCorePath(uri.fsPath));
      this.timer ??= setTimeout(() => void this.searchCreated(), BATCH_MS);
    });
    watcher.onDidChange((uri) => {
      if (!this.isKnownFolder(uri.path)) seen(uri);
    });
    watcher.onDidDelete((uri) => {
      // When a folder goes, only the folder is reported.
      if (this.hasSourcesBelow(toCorePath(uri.fsPath))) this.stale('files');
      else seen(uri);
    });
    return watcher;
  }

  /** When a tree is created in one go, only its top folder may be reported. */
  private async searchCreated(): Promise<void> {
    const tops = [...this.created].filter(
      (path) => !SKIPPED.test(path) && !this.created.has(dirname(path)),
    );
    this.created.clear();
    this.timer = undefined;

    for (const path of tops) {
      if (await this.mayHoldSources(path)) {
        this.stale('files');
        return;
      }
    }
  }

  private async mayHoldSources(path: string): Promise<boolean> {
    const locations = this.folders[0]?.project.locations;
    const stats = await stat(path).catch(() => undefined);
    if (!locations || !stats?.isDirectory()) return false;

    // A search from inside an agent's folder, such as .claude/skills, would not know its files.
    const nearestNames = path.split('/').slice(-4);
    if (nearestNames.some((name) => locations.folderNames.has(name))) return true;
    if (this.isInPlugin(path)) return true;
    const { files } = await inSlices(discover(path, locations));
    return files.length > 0;
  }

  private isInPlugin(path: string): boolean {
    const sources = this.folders.flatMap(({ input }) => input?.sources ?? []);
    const roots = sources.flatMap(({ plugin }) => plugin?.root ?? []);
    return roots.some((root) => startsPart(below(root, path)));
  }

  /** Whether it is named like git's folder or an agent's. */
  private isKnownFolder(path: string): boolean {
    const name = basename(path);
    if (name === '.git') return true;
    return this.folders.some(({ project }) => project.locations.folderNames.has(name));
  }

  private wasConsulted(path: string): boolean {
    return this.folders.some(({ project }) => project.hasConsulted(path));
  }

  private hasSourcesBelow(folder: string): boolean {
    return this.folders.some(({ input }) => input?.sources.some(({ path }) => below(folder, path)));
  }
}
