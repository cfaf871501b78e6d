import {
  Disposable,
  EventEmitter,
  type ExtensionContext,
  type LogOutputChannel,
  type Memento,
  type TextDocument,
  env,
  workspace,
} from 'vscode';
import { type Depth, type Editor, FolderAudit, reaches } from '../app/folder-audit.ts';
import { assignWorkspaceFile, folderOf, mergeAudits } from '../app/many-folders.ts';
import { type OwnIgnore, isOwnIgnore, stillWritten } from '../app/own-ignores.ts';
import { isSameList, unique } from '../core/base/collections.ts';
import type { Steps } from '../core/base/steps.ts';
import type { Located } from '../core/model/located.ts';
import { type Machine, type Source, belongsToProject } from '../core/model/source.ts';
import {
  type Finding,
  type Problem,
  type RatedGrant,
  type StaleAcceptance,
  problemsOf,
} from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { causeOf } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { inSlices } from '../workspace/slices.ts';
import { pathOf, unsavedText, workspaceFilePath } from './open-documents.ts';
import { withQuietProgress } from './progress.ts';
import { settings } from './settings.ts';
import { Watchers } from './watchers.ts';

const SETTLE_MS = 120;
const AUDITING = "Auditing the agents' permissions";
const OWN_IGNORES = 'ownIgnores';

/** What follows the editor's User folder in the path of an extension's storage. */
const BELOW_USER_FOLDER = /(\/profiles\/[^/]+)?\/globalStorage\/[^/]+$/;

const editor: Editor = { unsavedText, settings, isTrusted: () => workspace.isTrusted };

/** Keeps the audit of the workspace up to date, and tells the views when it changes. */
export class Audits implements Disposable {
  folders: FolderAudit[] = [];
  findings: Finding[] = [];
  problems: Problem[] = [];
  accepted: Problem[] = [];
  stale: StaleAcceptance[] = [];
  grants: RatedGrant[] = [];
  sources: Source[] = [];
  notes: string[] = [];
  /** A part of the last audit threw, so that no finding does not mean that all is well. */
  hasFailed = false;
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
  private readonly memory: Memento;
  /** The entries that are being written, which may not be on disk yet. */
  private arriving: readonly OwnIgnore[] = [];
  private lastInputs: unknown[] = [];
  private failures: string[] = [];
  private pending?: Depth;
  private timer?: NodeJS.Timeout;
  private queue = Promise.resolve();

  constructor(
    context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    this.memory = context.workspaceState;
    const storage = toCorePath(context.globalStorageUri.fsPath);
    const editorFolder = storage.replace(BELOW_USER_FOLDER, '');
    this.machine = { ...thisMachine(editorFolder), editorName: env.appName };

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
      workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('grantwatch')) this.schedule('text');
      }),
    ];
  }

  /** For a view whose work grows with the audit. It is updated in steps, before `onDidChange`. */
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

  /** Runs `write`, whose `ignore` entries the views are not to count as widenings. */
  async whileIgnoring(entries: readonly OwnIgnore[], write: () => Promise<unknown>): Promise<void> {
    this.arriving = entries;
    try {
      await write();
    } finally {
      this.arriving = [];
    }
  }

  /** Resolves when an audit that began after this call has finished. */
  refresh(depth: Depth): Promise<void> {
    this.deepen(depth);
    clearTimeout(this.timer);
    this.timer = undefined;
    this.queue = this.queue.then(() => withQuietProgress(AUDITING, () => this.run()));
    return this.queue;
  }

  folderOf(source: Source): FolderAudit | undefined {
    return folderOf(source, this.folders);
  }

  /** A path that tells the folders of a multi-root workspace apart. */
  labelOf({ source, path }: Pick<Located, 'source' | 'path'>): string {
    const needsFolder = this.folders.length > 1 && belongsToProject(source);
    return mask(needsFolder ? `${this.folderOf(source)?.name}/${path}` : path);
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const each of this.subscriptions) each.dispose();
  }

  private deepen(depth: Depth): void {
    if (!this.pending || reaches(depth, this.pending)) this.pending = depth;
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
    this.failures = [];
    await this.look(depth);

    // VS Code writes its database all the time, and nearly always nothing in it that matters here.
    const inputs = [
      JSON.stringify(settings()),
      ...this.folders.flatMap(({ input }) => input?.sources ?? []),
      ...this.folders.flatMap(({ saved }) => saved),
    ];
    const isAsBefore = this.failures.length === 0 && isSameList(inputs, this.lastInputs);
    if (depth === 'text' && isAsBefore) return;
    this.lastInputs = inputs;

    await this.attempt(() => inSlices(this.merge()));
    for (const update of this.views) await this.attempt(() => inSlices(update()));
    if (settings().diagnosticMode) {
      const took = Math.round(performance.now() - began);
      this.log.info(`Audited ${this.sources.length} files (${depth}) in ${took} ms`);
    }
    this.changed.fire();
  }

  private async look(depth: Depth): Promise<void> {
    if (depth === 'files') await this.attempt(() => this.openFolders());
    for (const folder of this.folders) await this.attempt(() => folder.refresh(depth));
    if (depth !== 'text') await this.attempt(() => inSlices(this.watchers.follow(this.folders)));
    this.looked.fire();
  }

  /** A part that fails does not keep the rest from being shown. */
  private async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.failures.push(`The audit failed, so this view may be incomplete: ${causeOf(error)}`);
      this.log.error(mask(String((error as Error).stack)));
    }
  }

  private openFolders(): void {
    const open = (workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === 'file')
      .map(({ uri, name }) => this.auditFor(toCorePath(uri.fsPath), name));
    this.folders = open.length > 0 ? open : [this.auditFor(this.machine.home, undefined)];
    assignWorkspaceFile(workspaceFilePath(), this.folders);
  }

  /** A folder that stays open keeps its audit, and with it all that the audit remembers. */
  private auditFor(root: string, name: string | undefined): FolderAudit {
    const known = this.folders.find((each) => each.project.root === root && each.name === name);
    return known ?? new FolderAudit(root, name, this.machine, editor);
  }

  private ownIgnores(): OwnIgnore[] {
    const known = this.memory.get<OwnIgnore[]>(OWN_IGNORES, []);
    const sources = this.folders.flatMap(({ input }) => input?.sources ?? []);
    const own = stillWritten(unique([...known, ...this.arriving]), sources);
    if (!isSameList(own, known)) void this.memory.update(OWN_IGNORES, own);
    return own;
  }

  private *merge(): Steps<void> {
    const { findings, accepted, stale, grants, sources } = yield* mergeAudits(this.folders);
    const own = this.ownIgnores();
    this.findings = findings.filter((finding) => !isOwnIgnore(finding, own));
    this.problems = problemsOf(this.findings);
    this.accepted = problemsOf(accepted);
    this.stale = stale;
    this.grants = grants;
    this.sources = sources;
    this.notes = unique([...this.failures, ...this.folders.flatMap(({ notes }) => notes)]).map(
      mask,
    );
    this.hasFailed = this.failures.length > 0;
  }
}
