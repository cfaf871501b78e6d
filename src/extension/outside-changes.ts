// Notices when a source changes by anything other than the user's own typing.
import { type Disposable, type TextDocumentChangeEvent, workspace } from 'vscode';
import type { FolderAudit } from '../app/folder-audit.ts';
import type { Change } from '../app/live-diff.ts';
import { shortHash } from '../core/base/hash.ts';
import { edited } from '../core/fixes/fix.ts';
import type { Source } from '../core/model/source.ts';
import { readText } from '../workspace/text-file.ts';
import type { Audits } from './audits.ts';
import type { Editing } from './editing.ts';
import { pathOf } from './open-documents.ts';
import { isTyped } from './typing.ts';

const QUIET_MS = 300;
const LONGEST_WAIT_MS = 3000;
const REMEMBERED = 50;

function remember(texts: Map<string, string[]>, path: string, text: string): void {
  texts.set(path, [...(texts.get(path) ?? []).slice(-REMEMBERED), shortHash(text)]);
}

export class OutsideChanges implements Disposable {
  private readonly onDisk = new Map<
    FolderAudit,
    { sources: Map<string, Source>; history: FolderAudit['history'] }
  >();
  /** The last text of each open source, and the texts that were in its unsaved buffer or on its disk. */
  private readonly buffers = new Map<string, string>();
  private readonly wasUnsaved = new Map<string, string[]>();
  private readonly wasOnDisk = new Map<string, string[]>();
  private readonly lastSaved = new Map<string, string>();
  private burst = new Map<string, Change>();
  private timer?: NodeJS.Timeout;
  private began = 0;
  private readonly subscriptions: Disposable[];

  constructor(
    private readonly audits: Audits,
    private readonly editing: Editing,
    private readonly report: (changes: Change[]) => unknown,
  ) {
    this.subscriptions = [
      audits.onDidLook(() => this.compareDisk()),
      workspace.onDidChangeTextDocument((event) => this.compareBuffer(event)),
      workspace.onDidSaveTextDocument(
        (document) =>
          this.buffers.has(pathOf(document.uri) ?? '') &&
          this.lastSaved.set(pathOf(document.uri) ?? '', shortHash(document.getText())),
      ),
      workspace.onDidCloseTextDocument(({ uri }) => this.buffers.delete(pathOf(uri) ?? '')),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const each of this.subscriptions) each.dispose();
  }

  private compareDisk(): void {
    for (const folder of this.audits.folders) {
      const old = this.onDisk.get(folder);
      const sources = new Map(folder.saved.map((source) => [source.path, source]));
      this.onDisk.set(folder, { sources, history: folder.history });
      for (const path of new Set([...sources.keys(), ...(old?.sources.keys() ?? [])])) {
        const [before = null, after = null] = [old?.sources.get(path), sources.get(path)];
        if (before?.text === after?.text) continue;
        const hash = shortHash(after?.text ?? '');
        const returning = this.wasOnDisk.get(path)?.includes(hash)
          ? { committed: old?.history?.committed.get(path)?.text }
          : undefined;
        // A save is told by its content: the same text was in the editor's buffer, and was judged there.
        const isOwn =
          after !== null &&
          ((this.wasUnsaved.get(path)?.includes(hash) === true && this.isSaveOf(path, hash)) ||
            this.editing.written.get(path) === after.text);
        if (old && !isOwn) this.add(path, { folder, before, after, returning });
        for (const text of [before?.text ?? '', after?.text ?? '']) {
          if (old || text !== '') remember(this.wasOnDisk, path, text);
        }
        // A save empties the file first, and a look may fall in between.
        if (isOwn && this.burst.get(path)?.after?.text === '') this.burst.delete(path);
        if (after?.text === '') continue;
        this.wasUnsaved.delete(path);
        this.editing.written.delete(path);
      }
    }
  }

  /** The buffer holds this text now, or did at its last save. A text that was typed and then undone is neither. */
  private isSaveOf(path: string, hash: string): boolean {
    return this.lastSaved.get(path) === hash || shortHash(this.buffers.get(path) ?? '') === hash;
  }

  private compareBuffer(event: TextDocumentChangeEvent): void {
    const path = pathOf(event.document.uri) ?? '';
    const folder = this.audits.folders.find((each) => this.onDisk.get(each)?.sources.has(path));
    const saved = folder && this.onDisk.get(folder)?.sources.get(path);
    if (!saved || event.contentChanges.length === 0) return;
    const [old, text] = [this.buffers.get(path) ?? saved.text, event.document.getText()];
    this.buffers.set(path, text);
    // The editor has only caught up with the disk.
    if (!event.document.isDirty && text === readText(path)?.text) {
      return void this.wasUnsaved.delete(path);
    }
    remember(this.wasUnsaved, path, text);
    if (!isTyped(event) && this.editing.written.get(path) !== text) {
      this.add(path, {
        folder,
        before: edited(saved, old),
        after: edited(saved, text),
        inBuffer: true,
      });
    }
  }

  /** A burst of changes is reported once, from its first state to its last. */
  private add(path: string, change: Change): void {
    if (this.burst.size === 0) this.began = Date.now();
    const first = this.burst.get(path);
    this.burst.set(
      path,
      first
        ? {
            ...change,
            before: first.before,
            returning: change.returning && (first.returning ?? change.returning),
          }
        : change,
    );
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => {
        const changes = [...this.burst.values()];
        this.burst = new Map();
        this.report(changes);
      },
      Math.min(QUIET_MS, this.began + LONGEST_WAIT_MS - Date.now()),
    );
  }
}
