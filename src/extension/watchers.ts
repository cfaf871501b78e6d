import { type FSWatcher, existsSync, watch } from 'node:fs';
import { stat } from 'node:fs/promises';
import { type Disposable, type Uri, workspace } from 'vscode';
import type { Depth, FolderAudit } from '../app/folder-audit.ts';
import { append, unique } from '../core/base/collections.ts';
import { basename, below, dirname } from '../core/base/paths.ts';
import type { Steps } from '../core/base/steps.ts';
import { discover, expand } from '../workspace/discover.ts';
import { realPath, stateFolder, toCorePath } from '../workspace/machine.ts';
import { inSlices } from '../workspace/slices.ts';

type Listener = (name: string) => void;

const BATCH_MS = 150;
const GIT_EVENTS = /^(HEAD|ORIG_HEAD|packed-refs|COMMIT_EDITMSG|logs)$/;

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
    const listeners = new Map<string, Listener[]>();
    for (const folder of folders) {
      this.plan(folder, (path, listener) => append(listeners, path, listener));
    }
    const old = [...this.direct];
    for (const [path, own] of listeners) {
      try {
        this.direct.add(
          watch(path, (_, name) => own.forEach((listener) => listener(name ?? ''))).on(
            'error',
            () => this.stale('files'),
          ),
        );
      } catch {
        // The folder has gone, or the system has no watches left. The editor's watcher and Scan Now remain.
      }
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

  private plan(
    { project, history, input, name }: FolderAudit,
    on: (folder: string, listener: Listener) => void,
  ): void {
    const { locations, root, machine } = project;
    const paths = (input?.sources ?? []).map(({ path }) => path);
    for (const folder of unique([...paths.map(dirname), ...(name === undefined ? [] : [root])])) {
      on(folder, (child) => this.inFolder(`${folder}/${child}`));
    }
    for (const { path, target = path } of [
      ...project.discovery.files,
      ...project.personal.map((file) => ({ ...file, target: realPath(file.path) })),
    ]) {
      if (target !== path) {
        on(dirname(target), (child) => child === basename(target) && this.touched(path));
      }
    }
    // For a source that is not there yet, the nearest folder that is.
    for (const pattern of locations.absolute
      .map(({ path }) => path)
      .concat(`${stateFolder(machine)}/baselines/*`)) {
      const segments = pattern.split('/');
      const depth = segments.findIndex(
        (segment, index) =>
          index > 0 &&
          (segment.includes('*') || !existsSync(segments.slice(0, index + 1).join('/'))),
      );
      const [folder, next] = [segments.slice(0, depth).join('/') || '/', segments[depth] ?? ''];
      if (depth < 0) continue;
      if (pattern.endsWith('/baselines/*') && next === '*') {
        on(folder, (child) => child.endsWith('.json') && this.stale('baselines'));
      } else {
        on(
          folder,
          (child) =>
            (next.includes('*')
              ? child.endsWith(next.replaceAll('*', '')) && !paths.includes(`${folder}/${child}`)
              : child === next) && this.stale('files'),
        );
      }
    }
    on(stateFolder(machine), (child) => child === 'gate.json' && this.stale('baselines'));
    for (const folder of history?.gitFolders ?? []) {
      on(folder, (child) => GIT_EVENTS.test(child) && this.stale('git'));
      for (const logs of expand(`${folder}/logs`)) on(logs, () => this.stale('git'));
    }
  }

  private inFolder(changed: string): void {
    const path = changed.replace(/(?<=\.vscdb)-(wal|journal)$/, '');
    const name = basename(path);
    const isKnown = this.folders.some(({ input }) =>
      input?.sources.some((source) => source.path === path),
    );
    const isNew = this.folders.some(
      ({ project: { locations, root } }) =>
        (below(root, path) !== undefined &&
          !/\/node_modules\//.test(below(root, path) ?? '') &&
          locations.inProject(root, path)) ||
        locations.onMachine(path),
    );
    if (isKnown || isNew) this.touched(path);
    else if (name === '.gitignore') this.stale('git');
    else if (
      this.folders.some(
        ({ project }) =>
          name === '.git' || project.locations.folderNames.has(name) || project.hasConsulted(path),
      )
    ) {
      this.stale('files');
    }
  }

  private watchWorkspace(): Disposable {
    const watcher = workspace.createFileSystemWatcher('**/*');
    const seen = ({ fsPath }: Uri): void => {
      if (!/[/\\](node_modules|\.git)[/\\]/.test(fsPath)) this.inFolder(toCorePath(fsPath));
    };
    watcher.onDidCreate((uri) => {
      seen(uri);
      this.created.add(toCorePath(uri.fsPath));
      this.timer ??= setTimeout(() => void this.searchCreated(), BATCH_MS);
    });
    watcher.onDidChange((uri) => !this.isFolderEvent(uri) && seen(uri));
    // When a folder goes, only the folder is reported.
    watcher.onDidDelete((uri) =>
      this.folders.some(({ input }) =>
        input?.sources.some(({ path }) => below(toCorePath(uri.fsPath), path)),
      )
        ? this.stale('files')
        : seen(uri),
    );
    return watcher;
  }

  /** When a tree is created in one go, only its top folder may be reported. */
  private async searchCreated(): Promise<void> {
    const paths = [...this.created].filter(
      (path) => !/\/(node_modules|\.git)(\/|$)/.test(path) && !this.created.has(dirname(path)),
    );
    this.created.clear();
    this.timer = undefined;
    const locations = this.folders[0]?.project.locations;
    for (const path of paths) {
      if (!locations || !(await stat(path).catch(() => undefined))?.isDirectory()) continue;
      if (
        path
          .split('/')
          .slice(-4)
          .some((name) => locations.folderNames.has(name)) ||
        (await inSlices(discover(path, locations))).files.length > 0
      ) {
        return this.stale('files');
      }
    }
  }

  private isFolderEvent({ path }: Uri): boolean {
    return (
      basename(path) === '.git' ||
      this.folders.some(({ project }) => project.locations.folderNames.has(basename(path)))
    );
  }
}
