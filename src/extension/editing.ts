import { chmodSync, existsSync, lstatSync, mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  EndOfLine,
  Range,
  type TextDocument,
  Uri,
  WorkspaceEdit,
  commands,
  window,
  workspace,
} from 'vscode';
import { dirname } from '../core/base/paths.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { spliceBetween } from '../core/fixes/splice.ts';
import type { Machine } from '../core/model/source.ts';
import { bytesAt } from '../workspace/atomic-write.ts';
import { FileChanged, UserError } from '../workspace/errors.ts';
import { isInTimeline } from '../workspace/timeline.ts';
import { checkWritable, prepareWrite } from '../workspace/write-fix.ts';
import { oncePerFile } from '../workspace/write-target.ts';
import { documentOf, unsavedText } from './open-documents.ts';

/** No copy ever comes of a file that the user keeps out of the Timeline. */
const TIMELINE_PATIENCE_MS = 5000;
const POLL_MS = 100;

/** Writes fixes through the editor, so that Undo and the Timeline lead back. */
export class Editing {
  /** The last text that we gave each file, which raises no alert. Empty for one that we deleted. */
  readonly written = new Map<string, string>();

  constructor(private readonly machine: Machine) {}

  /** A file with unsaved edits of the user's gets its fix too, but is not saved. */
  async apply(fixes: readonly Fix[]): Promise<void> {
    // Several files change together or not at all.
    for (const fix of fixes) check(fix);
    const distinct = oncePerFile(fixes, ({ source, text }) => ({
      path: source.path,
      content: text,
    }));

    // Also under the other names of a linked file, the change is ours.
    for (const fix of fixes) this.written.set(fix.source.path, fix.text);
    for (const fix of distinct) await this.write(fix);
  }

  async save(path: string): Promise<void> {
    const document = documentOf(path);
    if (!document?.isDirty) return;
    await show(document);
    await saveAsItIs(document);
    if (document.isDirty) throw new UserError(`The editor did not save ${path}.`);
  }

  private async write(fix: Fix): Promise<void> {
    const open = documentOf(fix.source.path);
    if (open && isForUnsavedText(fix)) {
      await this.edit(open, fix);
      if (savesItself(open)) await this.save(fix.source.path);
      return;
    }

    // A link to a file that is yet to be made has to stay a link.
    if (!open?.isDirty && !lstatSync(fix.source.path, { throwIfNoEntry: false })) {
      return create(fix);
    }

    const document = await openAsOnDisk(fix);
    if (document && keepsLineEnds(document, fix)) {
      await this.keepInTimeline(document, fix.source.path);
      await this.edit(document, fix);
      await this.save(fix.source.path);
      return;
    }

    this.written.set(fix.source.path, fix.text);
    prepareWrite(fix)();
    // To the editor a reload is an edit, so Undo still leads back.
    if (document) await reload(document);
  }

  private async edit(document: TextDocument, fix: Fix): Promise<void> {
    const { path } = fix.source;
    if (!holds(document, fix.source.text)) throw new FileChanged(path);

    const text = withLineEndsOf(document, fix.text);
    this.written.set(path, text);
    const isEdited = await workspace.applyEdit(editTo(text, document));
    if (!isEdited) throw new UserError(`The editor did not change ${path}.`);
  }

  /**
   * The Timeline has only what the editor has saved, so the old text is saved once more. The editor
   * copies it in the background and tells nobody when, and the next save would call that off.
   */
  private async keepInTimeline(document: TextDocument, path: string): Promise<void> {
    const { editorFolder } = this.machine;
    if (!editorFolder || !hasTimeline(document)) return;
    const bytes = bytesAt(path);
    await saveAsItIs(document);

    const deadline = Date.now() + TIMELINE_PATIENCE_MS;
    while (!isInTimeline(editorFolder, bytes) && Date.now() < deadline) await sleep(POLL_MS);
  }
}

/** Undo in the new file deletes it again. */
async function create({ source: { path, scope }, text }: Fix): Promise<void> {
  const isPrivate = scope === 'user';
  if (isPrivate) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });

  const edit = new WorkspaceEdit();
  edit.createFile(Uri.file(path), { contents: Buffer.from(text) });
  if (!(await workspace.applyEdit(edit))) throw new UserError(`The editor did not make ${path}.`);
  if (isPrivate) chmodSync(path, 0o600);
  await show(await workspace.openTextDocument(Uri.file(path)));
}

const isForUnsavedText = ({ source }: Fix): boolean => unsavedText(source.path) === source.text;

const savesItself = (document: TextDocument): boolean =>
  workspace.getConfiguration('files', document).get('autoSave') === 'afterDelay';

const hasTimeline = (document: TextDocument): boolean =>
  workspace.getConfiguration('workbench.localHistory', document).get('enabled') !== false;

function check(fix: Fix): void {
  if (isForUnsavedText(fix)) checkWritable(fix.source.path);
  else prepareWrite(fix);
}

/**
 * Undefined where the editor cannot hold what is on disk: the file is not there, has other unsaved
 * text, or is read in another encoding.
 */
async function openAsOnDisk({ source: { path, text } }: Fix): Promise<TextDocument | undefined> {
  if (!existsSync(path) || unsavedText(path) !== undefined) return undefined;
  const document = documentOf(path) ?? (await workspace.openTextDocument(Uri.file(path)));
  await show(document);

  // The editor may not have noticed the last change on disk yet.
  if (!holds(document, text)) await reload(document);
  return holds(document, text) ? document : undefined;
}

async function reload(document: TextDocument): Promise<void> {
  if (isActive(document) && !document.isDirty) {
    await commands.executeCommand('workbench.action.files.revert');
  }
}

const isActive = (document: TextDocument): boolean =>
  window.activeTextEditor?.document === document;

async function show(document: TextDocument): Promise<void> {
  if (!isActive(document)) await window.showTextDocument(document, { preview: false });
}

/** A formatter would change more than the fix does. Only the active document can do without. */
async function saveAsItIs(document: TextDocument): Promise<void> {
  if (isActive(document)) {
    await commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  }
  if (document.isDirty) await document.save();
}

/** The editor gives all the lines of a file the same end. */
const withLineEndsOf = ({ eol }: TextDocument, text: string): string =>
  text.replace(/\r\n?|\n/g, eol === EndOfLine.CRLF ? '\r\n' : '\n');

const keepsLineEnds = (document: TextDocument, fix: Fix): boolean =>
  [fix.source.text, fix.text].every((text) => withLineEndsOf(document, text) === text);

const holds = (document: TextDocument, text: string): boolean =>
  document.getText() === withLineEndsOf(document, text);

function editTo(newText: string, document: TextDocument): WorkspaceEdit {
  const { start, end, text } = spliceBetween(document.getText(), newText);
  const range = new Range(document.positionAt(start), document.positionAt(end));
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, range, text);
  return edit;
}
