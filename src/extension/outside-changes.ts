// Notices when a source changes by anything other than the user's own typing.
import {
  type Disposable,
  type TextDocument,
  type TextDocumentChangeEvent,
  workspace,
} from 'vscode';
import type { FolderAudit } from '../app/folder-audit.ts';
import type { Change } from '../app/live-diff.ts';
import { shortHash } from '../core/base/hash.ts';
import { edited } from '../core/fixes/fix.ts';
import type { Source } from '../core/model/source.ts';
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

function remember(texts: Map<string, string[]>, path: string, text: string): void {
  texts.set(path, [...(texts.get(path) ?? []).slice(-REMEMBERED), shortHash(text)]);
}

export class OutsideChanges implements Disposable {
  private readonly lastLooks = new Map<FolderAudit, Look>();
  /** The last text of each open source. */
  private readonly buffers = new Map<string, string>();
  /** By path, the hashes of the texts that were in its unsaved buffer, on disk, and last saved. */
  private readonly wasUnsaved = new Map<string, string[]>();
  private readonly wasOnDisk = new Map<string, string[]>();
  private readonly lastSaved = new Map<string, string>();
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
      audits.onDidLook(() => audits.folders.forEach((folder) => this.compareDisk(folder))),
      workspace.onDidChangeTextDocument((event) => this.compareBuffer(event)),
      workspace.onDidSaveTextDocument((document) => this.noteSave(document)),
      workspace.onDidCloseTextDocument(({ uri }) => this.buffers.delete(pathOf(uri) ?? '')),
    ];
  }

  dispose(): void {
    for (const each of this.subscriptions) each.dispose();
  }

  private noteSave(document: TextDocument): void {
    const path = pathOf(document.uri) ?? '';
    if (this.buffers.has(path)) this.lastSaved.set(path, shortHash(document.getText()));
  }

  private compareDisk(folder: FolderAudit): void {
    const old = this.lastLooks.get(folder);
    const sources = new Map(folder.saved.map((source) => [source.path, source]));
    this.lastLooks.set(folder, { sources, history: folder.history });

    for (const path of new Set([...sources.keys(), ...(old?.sources.keys() ?? [])])) {
      const before = old?.sources.get(path) ?? null;
      const after = sources.get(path) ?? null;
      if (before?.text !== after?.text) this.changedOnDisk(path, { folder, before, after }, old);
    }
  }

  /** With no `old` look, this is the first, and there is nothing to report. */
  private changedOnDisk(path: string, change: Change, old: Look | undefined): void {
    const { before, after } = change;
    const isOwn = after !== null && this.isOwnWrite(path, after.text);
    if (old && !isOwn) {
      const hasBeenOnDisk = this.wasOnDisk.get(path)?.includes(shortHash(after?.text ?? ''));
      const committed = old.history?.committed.get(path)?.text;
      this.burst.add(path, { ...change, returning: hasBeenOnDisk ? { committed } : undefined });
    }
    for (const text of [before?.text ?? '', after?.text ?? '']) {
      if (old || text !== '') remember(this.wasOnDisk, path, text);
    }

    // A save empties the file first, and a look may fall in between.
    const wasEmptied = this.burst.changes.get(path)?.after?.text === '';
    if (isOwn && wasEmptied) this.burst.changes.delete(path);
    if (after?.text === '') return;
    this.wasUnsaved.delete(path);
    this.editing.written.delete(path);
  }

  /** One of our fixes, or a save, whose text was judged while it was in the editor's buffer. */
  private isOwnWrite(path: string, text: string): boolean {
    if (this.editing.written.get(path) === text) return true;
    const hash = shortHash(text);
    if (!this.wasUnsaved.get(path)?.includes(hash)) return false;
    // A text that was typed and then undone is neither the last one saved nor the buffer's.
    return this.lastSaved.get(path) === hash || shortHash(this.buffers.get(path) ?? '') === hash;
  }

  private compareBuffer(event: TextDocumentChangeEvent): void {
    const path = pathOf(event.document.uri) ?? '';
    const folder = this.audits.folders.find((each) => this.lastLooks.get(each)?.sources.has(path));
    const saved = folder && this.lastLooks.get(folder)?.sources.get(path);
    if (!saved || event.contentChanges.length === 0) return;

    const old = this.buffers.get(path) ?? saved.text;
    const text = event.document.getText();
    this.buffers.set(path, text);
    const onlyCaughtUp = !event.document.isDirty && text === readText(path)?.text;
    if (onlyCaughtUp) {
      this.wasUnsaved.delete(path);
      return;
    }

    remember(this.wasUnsaved, path, text);
    if (isTyped(event) || this.editing.written.get(path) === text) return;
    const before = edited(saved, old);
    const after = edited(saved, text);
    this.burst.add(path, { folder, before, after, inBuffer: true });
  }
}
