import { type Disposable, EventEmitter, type ExtensionContext, type LogOutputChannel, type TextDocument, type Uri, workspace } from 'vscode';
import { contains } from '../core/paths.ts';
import { type Finding, type Located, type RatedGrant, byImportance } from '../core/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { type Machine, type Source, inProject } from '../core/source.ts';
import { causeOf } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { DEPTHS, type Depth, FolderAudit } from './folder-audit.ts';
import { settings } from './settings.ts';
import { Watchers } from './watchers.ts';

const SETTLE_MS = 120;

/** The editor opens the user's own settings under a scheme of its own. */
export const pathOf = (uri: Uri): string | undefined => (uri.scheme === 'file' || uri.scheme === 'vscode-userdata' ? toCorePath(uri.fsPath) : undefined);
export const documentOf = (path: string): TextDocument | undefined => workspace.textDocuments.find(({ uri }) => pathOf(uri) === path);

/** The audits of all workspace folders, as one. */
export class Audits implements Disposable {
  folders: FolderAudit[] = [];
  findings: Finding[] = [];
  grants: RatedGrant[] = [];
  sources: Source[] = [];
  notes: string[] = [];
  readonly machine: Machine;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly looked = new EventEmitter<void>();
  /** Fires after each look at the disk, even one that leaves the audit as it was. */
  readonly onDidLook = this.looked.event;
  private readonly watchers = new Watchers((path) => this.touched(path), (depth) => this.schedule(depth));
  private readonly subscriptions: Disposable[];
  private inputs: unknown[] = [];
  private pending?: Depth;
  private timer?: NodeJS.Timeout;
  private queue = Promise.resolve();

  constructor(context: ExtensionContext, private readonly log: LogOutputChannel) {
    this.machine = thisMachine(toCorePath(context.globalStorageUri.fsPath).replace(/(\/profiles\/[^/]+)?\/globalStorage\/[^/]+$/, ''));
    const edited = ({ uri }: TextDocument): void => {
      const path = pathOf(uri);
      if (path !== undefined && this.folders.filter((folder) => folder.forget(path) || folder.input?.sources.some((source) => source.path === path)).length > 0) this.schedule('text');
    };
    this.subscriptions = [
      this.changed,
      this.looked,
      this.watchers,
      workspace.onDidChangeTextDocument(({ document }) => edited(document)),
      workspace.onDidSaveTextDocument(edited),
      workspace.onDidCloseTextDocument(edited),
      workspace.onDidChangeWorkspaceFolders(() => this.schedule('files')),
      workspace.onDidGrantWorkspaceTrust(() => this.schedule('git')),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('grantwatch') && this.schedule('text')),
    ];
  }

  rescan(): Promise<void> {
    return this.refresh('files');
  }

  /** Reads files again without waiting for a watcher to tell of them. */
  reread(paths: readonly string[]): Promise<void> {
    for (const path of paths) this.touched(path);
    return this.refresh('text');
  }

  /** Takes the sources outside git, or just one, as their own baseline. */
  async markReviewed(only?: string): Promise<void> {
    await this.refresh('baselines');
    for (const { baselines, saved } of this.folders) baselines?.review(saved, (path) => only === undefined || path === only);
    await this.refresh('baselines');
  }

  /** Resolves when an audit that began after this call has finished. */
  refresh(depth: Depth): Promise<void> {
    this.deepen(depth);
    clearTimeout(this.timer);
    this.timer = undefined;
    return (this.queue = this.queue.then(() => this.run()));
  }

  /** The folder whose audit holds a source. A file of a nested folder belongs to the innermost. */
  folderOf(source: Source): FolderAudit | undefined {
    const holders = this.folders.filter(({ project }) => inProject(source) && contains(project.root, source.folder ?? ''));
    return holders.sort((a, b) => b.project.root.length - a.project.root.length)[0] ?? this.folders[0];
  }

  /** A path that tells the folders of a multi-root workspace apart. */
  labelOf({ source, path }: Pick<Located, 'source' | 'path'>): string {
    return mask(this.folders.length > 1 && inProject(source) && !source.personal ? `${this.folderOf(source)?.name}/${path}` : path);
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const each of this.subscriptions) each.dispose();
  }

  private deepen(depth: Depth): void {
    if (!this.pending || DEPTHS.indexOf(depth) > DEPTHS.indexOf(this.pending)) this.pending = depth;
  }

  private schedule(depth: Depth): void {
    this.deepen(depth);
    this.timer ??= setTimeout(() => void this.refresh('text'), SETTLE_MS);
  }

  /** A path changed on disk. One that is not known yet may be a new source. */
  private touched(path: string): void {
    const known = this.folders.filter((folder) => folder.forget(path) || folder.input?.sources.some((source) => source.path === path));
    this.schedule(known.length > 0 ? 'text' : 'files');
  }

  private async run(): Promise<void> {
    const depth = this.pending;
    this.pending = undefined;
    if (!depth) return;
    const began = performance.now();
    const failures: string[] = [];
    const attempt = async (work: () => unknown): Promise<void> => {
      try {
        await work();
      } catch (error) {
        failures.push(`The audit failed, so this view may be incomplete: ${causeOf(error)}`);
        this.log.error(mask(String((error as Error).stack)));
      }
    };
    if (depth === 'files') await attempt(() => this.openFolders());
    for (const folder of this.folders) await attempt(() => folder.refresh(depth));
    if (depth !== 'text') await attempt(() => this.watchers.follow(this.folders));
    this.looked.fire();
    // VS Code writes its database all the time, and nearly always nothing in it that matters here.
    const inputs = [JSON.stringify(settings()), ...this.folders.flatMap(({ input }) => input?.sources ?? [])];
    if (depth === 'text' && failures.length === 0 && inputs.length === this.inputs.length && inputs.every((each, index) => each === this.inputs[index])) return;
    this.inputs = inputs;
    await attempt(() => this.merge(failures));
    if (settings().diagnosticMode) this.log.info(`Audited ${this.sources.length} files (${depth}) in ${Math.round(performance.now() - began)} ms`);
    this.changed.fire();
  }

  private openFolders(): void {
    const unsaved = (path: string): string | undefined => {
      const document = workspace.textDocuments.find(({ isDirty, uri }) => isDirty && pathOf(uri) === path);
      return document?.getText();
    };
    const open = (workspace.workspaceFolders ?? []).flatMap(({ uri, name }) => (uri.scheme === 'file' ? { root: toCorePath(uri.fsPath), name } : []));
    this.folders = (open.length > 0 ? open : [{ root: this.machine.home, name: undefined }])
      .map(({ root, name }) => this.folders.find((folder) => folder.project.root === root && folder.name === name) ?? new FolderAudit(root, name, this.machine, unsaved));
  }

  /** Every folder's audit holds the user's own sources, which are shown once. */
  private merge(failures: string[]): void {
    const collect = <T>(itemsOf: (folder: FolderAudit) => T[] | undefined, sourceOf: (item: T) => Source, nameOf: (item: T) => string): T[] => {
      if (this.folders.length === 1) return itemsOf(this.folders[0] as FolderAudit) ?? [];
      const owners = new Map<string, FolderAudit>();
      return this.folders.flatMap((folder) => (itemsOf(folder) ?? []).filter((item) => {
        const name = `${sourceOf(item).path} ${nameOf(item)}`;
        if (!owners.has(name)) owners.set(name, inProject(sourceOf(item)) && !sourceOf(item).personal ? (this.folderOf(sourceOf(item)) ?? folder) : folder);
        return owners.get(name) === folder;
      }));
    };
    this.findings = collect(({ audit }) => audit?.findings, ({ source }) => source, ({ rule, span }) => `${rule} ${span.start}`).sort(byImportance);
    this.grants = collect(({ audit }) => audit?.grants, ({ source }) => source, ({ span }) => String(span.start));
    this.sources = collect(({ audit }) => audit?.sources, (source) => source, () => '');
    this.notes = [...new Set([...failures, ...this.folders.flatMap(({ notes }) => notes)])].map(mask);
  }
}
