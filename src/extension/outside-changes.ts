// Notices when a source changes by anything other than the user's own typing.
import { createHash } from 'node:crypto';
import {
  type Disposable,
  type TextDocument,
  type TextDocumentChangeEvent,
  workspace,
} from 'vscode';
import type { FolderAudit } from '../app/folder-audit.ts';
import type { Change } from '../app/live-diff.ts';
import { OwnSaves } from '../app/own-saves.ts';
import { edited } from '../core/fixes/fix.ts';
import { isVersionOf } from '../core/model/plugin.ts';
import { type Source, inProject, readingSource } from '../core/model/source.ts';
import { inSlices } from '../workspace/slices.ts';
import { readText } from '../workspace/text-file.ts';
import type { Audits } from './audits.ts';
import { Burst } from './burst.ts';
import type { Editing } from './editing.ts';
import { pathOf } from './open-documents.ts';
import { isTyped } from './typing.ts';

/** A folder as it was at one look at the disk. */
interface Look {
  sources: Map<string, Source>;
  history: FolderAudit['history'];
}

const REMEMBERED = 50;

/** Node's own is the quickest, and a text can have megabytes. */
const hashOf = (text = ''): string => createHash('sha256').update(text, 'utf16le').digest('hex');

function remember(texts: Map<string, string[]>, path: string, text: string): void {
  texts.set(path, [...(texts.get(path) ?? []).slice(-REMEMBERED), hashOf(text)]);
}

/** The same file in the version of a plugin that an update has replaced. */
function beforeUpdate(source: Source | null, old: Look | undefined): Source | null {
  if (!source?.plugin?.isVersion || !old) return null;
  const earlier = [...old.sources.values()].find(({ path }) => isVersionOf(source, path));
  return earlier ? edited(source, earlier.text) : null;
}

const readAs = (source: Source, text: string): Promise<Source> =>
  inSlices(readingSource({ ...source, text }));

export class OutsideChanges implements Disposable {
  private readonly lastLooks = new Map<FolderAudit, Look>();
  /** The last text of each open source. */
  private readonly buffers = new Map<string, string>();
  /** By path, the hashes of the texts that were on disk. */
  private readonly wasOnDisk = new Map<string, string[]>();
  private readonly saves = new Map<string, OwnSaves>();
  /** The edits in buffers are read one after the other, so that they keep their order. */
  private edits = Promise.resolve();
  private readonly burst: Burst;
  private readonly subscriptions: Disposable[];

  constructor(
    private readonly audits: Audits,
    private readonly editing: Editing,
    report: (changes: Change[]) => unknown,
  ) {
    this.burst = new Burst(report);
    this.subscriptions = [
      this.burst,
      audits.onDidLook(() => this.compareDisks()),
      workspace.onDidChangeTextDocument((event) => this.compareBuffer(event)),
      workspace.onWillSaveTextDocument(({ document }) => this.savesOf(document)?.noteSaveBegun()),
      workspace.onDidSaveTextDocument((document) => this.noteSave(document)),
      workspace.onDidCloseTextDocument((document) => this.noteClose(document)),
    ];
  }

  dispose(): void {
    for (const each of this.subscriptions) each.dispose();
  }

  private savesOf({ uri }: TextDocument): OwnSaves | undefined {
    return this.saves.get(pathOf(uri) ?? '');
  }

  private noteSave(document: TextDocument): void {
    const path = pathOf(document.uri) ?? '';
    this.saves.get(path)?.noteSaveEnded(hashOf(readText(path)?.text));
  }

  private noteClose(document: TextDocument): void {
    this.buffers.delete(pathOf(document.uri) ?? '');
    this.savesOf(document)?.noteReload();
  }

  /** A save empties the file first, and a look may fall in between. */
  private isMidSave({ path, text }: Source): boolean {
    if (text !== '') return false;
    return this.saves.get(path)?.isSaving === true || Boolean(readText(path)?.text);
  }

  private compareDisks(): void {
    const changed = this.audits.folders.flatMap((folder) => this.compareDisk(folder));
    // Only now, since every folder has its own look at the user's files.
    for (const path of changed) this.editing.written.delete(path);
  }

  /** Returns the paths that have changed. */
  private compareDisk(folder: FolderAudit): string[] {
    const old = this.lastLooks.get(folder);
    const sources = new Map<string, Source>();
    for (const source of folder.saved) {
      const earlier = old?.sources.get(source.path);
      sources.set(source.path, earlier && this.isMidSave(source) ? earlier : source);
    }
    this.lastLooks.set(folder, { sources, history: folder.history });

    const changed: string[] = [];
    for (const path of new Set([...sources.keys(), ...(old?.sources.keys() ?? [])])) {
      const after = sources.get(path) ?? null;
      const before = old?.sources.get(path) ?? beforeUpdate(after, old);
      // An update takes the old version away, and the new one is held against it.
      if (!after && before?.plugin?.isVersion) continue;
      if (before?.text === after?.text) continue;
      this.changedOnDisk(path, { folder, before, after }, old);
      if (after?.text !== '') changed.push(path);
    }
    return changed;
  }

  /** With no `old` look, this is the first, and there is nothing to report. */
  private changedOnDisk(path: string, change: Change, old: Look | undefined): void {
    const { before, after } = change;
    const isOwn = after ? this.isOwnWrite(path, after.text) : this.isOwnDeletion(path);
    if (old && !isOwn) {
      const hasBeenOnDisk = this.wasOnDisk.get(path)?.includes(hashOf(after?.text));
      const committed = old.history?.committed.get(path)?.text;
      this.burst.add(path, { ...change, returning: hasBeenOnDisk ? { committed } : undefined });
    }
    // No checkout brings back a file of the user's, such as the large `~/.claude.json`.
    const mayReturn = [before, after].some((source) => source && inProject(source));
    for (const text of mayReturn ? [before?.text ?? '', after?.text ?? ''] : []) {
      if (old || text !== '') remember(this.wasOnDisk, path, text);
    }

    // A save that was not announced may have been seen half done.
    const wasEmptied = this.burst.changes.get(path)?.after?.text === '';
    if (isOwn && wasEmptied) this.burst.changes.delete(path);
  }

  /** One of our fixes, or a save, whose text was judged while it was in the editor's buffer. */
  private isOwnWrite(path: string, text: string): boolean {
    const isSave = this.saves.get(path)?.claims(hashOf(text)) === true;
    return isSave || this.editing.written.get(path) === text;
  }

  private isOwnDeletion(path: string): boolean {
    return this.editing.written.get(path) === '';
  }

  private compareBuffer(event: TextDocumentChangeEvent): void {
    const path = pathOf(event.document.uri) ?? '';
    const savedIn = (each: FolderAudit): Source | undefined =>
      this.lastLooks.get(each)?.sources.get(path) ?? each.generalFile(path);
    const folder = this.audits.folders.find(savedIn);
    const saved = folder && savedIn(folder);
    if (!saved || event.contentChanges.length === 0) return;

    const old = this.buffers.get(path) ?? saved.text;
    const text = event.document.getText();
    this.buffers.set(path, text);
    const saves = this.saves.get(path) ?? new OwnSaves();
    this.saves.set(path, saves);

    const onlyCaughtUp = !event.document.isDirty && text === readText(path)?.text;
    if (onlyCaughtUp) {
      saves.noteReload();
      return;
    }

    saves.noteEdit(hashOf(text));
    if (isTyped(event) || this.editing.written.get(path) === text) return;
    const add = async (): Promise<void> => {
      const before = old === saved.text ? saved : await readAs(saved, old);
      this.burst.add(path, { folder, before, after: await readAs(saved, text), inBuffer: true });
    };
    this.edits = this.edits.then(add, add);
  }
}
