import {
  Disposable,
  EventEmitter,
  type ExtensionContext,
  type LogOutputChannel,
  type TextDocument,
  workspace,
} from 'vscode';
import { isSameList } from '../core/base/collections.ts';
import { contains } from '../core/base/paths.ts';
import { type Steps, oneByOne } from '../core/base/steps.ts';
import type { Located } from '../core/model/located.ts';
import { type Machine, type Source, inProject } from '../core/model/source.ts';
import {
  type Audit,
  type Finding,
  type Problem,
  type RatedGrant,
  byImportance,
  problemsOf,
} from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { causeOf } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { inSlices } from '../workspace/slices.ts';
import { DEPTHS, type Depth, FolderAudit } from './folder-audit.ts';
import { pathOf } from './open-documents.ts';
import { settings } from './settings.ts';
import { Watchers } from './watchers.ts';

const SETTLE_MS = 120;

/** The audits of all workspace folders, as one. */
export class Audits implements Disposable {
  folders: FolderAudit[] = [];
  findings: Finding[] = [];
  problems: Problem[] = [];
  grants: RatedGrant[] = [];
  sources: Source[] = [];
  notes: string[] = [];
  readonly machine: Machine;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly looked = new EventEmitter<void>();
  /** Fires after each look at the disk, even one that leaves the audit as it was. */
  readonly onDidLook = this.looked.event;
  private readonly watchers = new Watchers(
    (path) => this.touched(path),
    (depth) => this.schedule(depth),
  );
  private readonly subscriptions: Disposable[];
  private readonly views = new Set<() => Steps<void>>();
  private inputs: unknown[] = [];
  private pending?: Depth;
  private timer?: NodeJS.Timeout;
  private queue = Promise.resolve();

  constructor(
    context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    this.machine = thisMachine(
      toCorePath(context.globalStorageUri.fsPath).replace(
        /(\/profiles\/[^/]+)?\/globalStorage\/[^/]+$/,
        '',
      ),
    );
    const edited = ({ uri }: TextDocument): void => {
      const path = pathOf(uri);
      if (path !== undefined && this.forget(path)) this.schedule('text');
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
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('grantwatch') && this.schedule('text'),
      ),
    ];
  }

  /** For a view whose work grows with the audit. It is brought up to date in steps, before `onDidChange` fires. */
  addView(update: () => Steps<void>): Disposable {
    this.views.add(update);
    return new Disposable(() => this.views.delete(update));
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
    for (const { baselines, saved } of this.folders) {
      baselines?.review(saved, (path) => only === undefined || path === only);
    }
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
    const holders = this.folders.filter(
      ({ project }) => inProject(source) && contains(project.root, source.folder ?? ''),
    );
    return (
      holders.sort((a, b) => b.project.root.length - a.project.root.length)[0] ?? this.folders[0]
    );
  }

  /** A path that tells the folders of a multi-root workspace apart. */
  labelOf({ source, path }: Pick<Located, 'source' | 'path'>): string {
    return mask(
      this.folders.length > 1 && inProject(source) && !source.personal
        ? `${this.folderOf(source)?.name}/${path}`
        : path,
    );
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
    this.schedule(this.forget(path) ? 'text' : 'files');
  }

  /** Has each folder read a file anew. Returns whether one knows it. */
  private forget(path: string): boolean {
    return this.folders.filter((folder) => folder.forget(path)).length > 0;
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
    if (depth !== 'text') await attempt(() => inSlices(this.watchers.follow(this.folders)));
    this.looked.fire();
    // VS Code writes its database all the time, and nearly always nothing in it that matters here.
    const inputs = [
      JSON.stringify(settings()),
      ...this.folders.flatMap(({ input }) => input?.sources ?? []),
    ];
    if (depth === 'text' && failures.length === 0 && isSameList(inputs, this.inputs)) return;
    this.inputs = inputs;
    await attempt(() => inSlices(this.merge(failures)));
    for (const update of this.views) await attempt(() => inSlices(update()));
    if (settings().diagnosticMode) {
      this.log.info(
        `Audited ${this.sources.length} files (${depth}) in ${Math.round(performance.now() - began)} ms`,
      );
    }
    this.changed.fire();
  }

  private openFolders(): void {
    const open = (workspace.workspaceFolders ?? []).flatMap(({ uri, name }) =>
      uri.scheme === 'file' ? { root: toCorePath(uri.fsPath), name } : [],
    );
    this.folders = (open.length > 0 ? open : [{ root: this.machine.home, name: undefined }]).map(
      ({ root, name }) =>
        this.folders.find((folder) => folder.project.root === root && folder.name === name) ??
        new FolderAudit(root, name, this.machine),
    );
  }

  /** Every folder's audit holds the user's own sources, which are shown once. */
  private *merge(failures: string[]): Steps<void> {
    const findings = yield* this.collect(
      (audit) => audit.findings,
      ({ source }) => source,
      ({ rule, span }) => `${rule} ${span.start}`,
    );
    const grants = yield* this.collect(
      (audit) => audit.grants,
      ({ source }) => source,
      ({ span }) => String(span.start),
    );
    const sources = yield* this.collect(
      (audit) => audit.sources,
      (source) => source,
      () => '',
    );
    findings.sort(byImportance);
    yield;
    Object.assign(this, { findings, grants, sources, problems: problemsOf(findings) });
    this.notes = [...new Set([...failures, ...this.folders.flatMap(({ notes }) => notes)])].map(
      mask,
    );
  }

  private *collect<T>(
    itemsOf: (audit: Audit) => T[],
    sourceOf: (item: T) => Source,
    nameOf: (item: T) => string,
  ): Steps<T[]> {
    const owners = new Map<string, FolderAudit>();
    let kept: T[] = [];
    for (const folder of this.folders) {
      const isKept = (item: T): boolean => {
        const source = sourceOf(item);
        if (inProject(source) && !source.personal) {
          return this.folders.length === 1 || this.folderOf(source) === folder;
        }
        const name = `${source.path} ${nameOf(item)}`;
        return (owners.has(name) ? owners : owners.set(name, folder)).get(name) === folder;
      };
      kept = kept.concat(
        yield* oneByOne(folder.audit ? itemsOf(folder.audit) : [], (item) =>
          isKept(item) ? [item] : [],
        ),
      );
    }
    return kept;
  }
}
