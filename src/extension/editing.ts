import { existsSync } from 'node:fs';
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
import type { Fix } from '../core/fixes/fix.ts';
import { spliceBetween } from '../core/fixes/splice.ts';
import { UserError } from '../workspace/errors.ts';
import { checkWritable, prepareWrite } from '../workspace/write-fix.ts';
import { documentOf, unsavedText } from './open-documents.ts';

/** The editor copies a saved file to its Timeline in the background, and tells nobody when. */
const TIMELINE_MS = 400;

/** Writes fixes through the editor, so that Undo and the Timeline lead back. */
export class Editing {
  /** The last text that we gave each file, which is nothing to raise an alert about. */
  readonly written = new Map<string, string>();

  /** A file with unsaved edits of the user's gets its fix too, but is not saved. */
  async apply(fixes: readonly Fix[]): Promise<void> {
    // Several files change together or not at all.
    for (const fix of fixes) check(fix);
    for (const fix of fixes) await this.write(fix);
  }

  async save(path: string): Promise<void> {
    const document = documentOf(path);
    if (!document?.isDirty) return;
    await show(document);
    await saveAsItIs(document);
    if (document.isDirty) throw new UserError(`The editor did not save ${path}.`);
  }

  private async write(fix: Fix): Promise<void> {
    const { path } = fix.source;
    const isUnsaved = isForUnsavedText(fix);
    const document = isUnsaved ? documentOf(path) : await openAsOnDisk(fix);
    if (!document) {
      this.written.set(path, fix.text);
      prepareWrite(fix)();
      return;
    }

    if (!isUnsaved) await keepInTimeline(document);
    if (!holds(document, fix.source.text)) {
      throw new UserError(`${path} has changed since it was read, so nothing was written.`);
    }

    const text = withLineEndsOf(document, fix.text);
    this.written.set(path, text);
    const isEdited = await workspace.applyEdit(editTo(text, document));
    if (!isEdited) throw new UserError(`The editor did not change ${path}.`);
    if (!isUnsaved || savesItself(document)) await this.save(path);
  }
}

const isForUnsavedText = ({ source }: Fix): boolean => unsavedText(source.path) === source.text;

const savesItself = (document: TextDocument): boolean =>
  workspace.getConfiguration('files', document).get('autoSave') === 'afterDelay';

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
  const isBehind = !holds(document, text) && !document.isDirty;
  if (isBehind && isActive(document)) {
    await commands.executeCommand('workbench.action.files.revert');
  }
  return holds(document, text) ? document : undefined;
}

/** The Timeline has only what the editor has saved, so the old text is saved once more. */
async function keepInTimeline(document: TextDocument): Promise<void> {
  await saveAsItIs(document);
  await sleep(TIMELINE_MS);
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

const holds = (document: TextDocument, text: string): boolean =>
  document.getText() === withLineEndsOf(document, text);

function editTo(newText: string, document: TextDocument): WorkspaceEdit {
  const { start, end, text } = spliceBetween(document.getText(), newText);
  const range = new Range(document.positionAt(start), document.positionAt(end));
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, range, text);
  return edit;
}
