import { Range, type TextDocument, WorkspaceEdit, commands, window, workspace } from 'vscode';
import type { Fix } from '../core/fixes/fix.ts';
import { spliceBetween } from '../core/fixes/splice.ts';
import { UserError } from '../workspace/errors.ts';
import { checkWritable, prepareWrite } from '../workspace/write-fix.ts';
import type { Audits } from './audits.ts';
import { documentOf } from './open-documents.ts';

/**
 * A formatter would change more than the fix does. The editor can leave it out only for the active
 * document.
 */
async function save(document: TextDocument): Promise<boolean> {
  if (window.activeTextEditor?.document === document) {
    await commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  }
  return !document.isDirty || document.save();
}

/** Writes fixes. An open document is edited through the editor, so that undo works. */
export class Editing {
  /** The last text that we gave each file, which is nothing to raise an alert about. */
  readonly written = new Map<string, string>();

  constructor(private readonly audits: Audits) {}

  async apply(fixes: readonly Fix[]): Promise<void> {
    const writes = fixes.map((fix) => this.prepare(fix));
    for (const { source, text } of fixes) this.written.set(source.path, text);
    for (const write of writes) await write();
    await this.audits.reread(fixes.map(({ source }) => source.path));
  }

  private prepare(fix: Fix): () => unknown {
    const { path, text: old } = fix.source;
    const document = documentOf(path);
    // A fix that is not for the document's text is for the disk, which is checked in its turn.
    if (document?.getText() !== old) return prepareWrite(fix);

    const wasSaved = !document.isDirty;
    // Only its checks are wanted here, since the editor does the writing.
    if (wasSaved) prepareWrite(fix);
    else checkWritable(path);
    return async () => {
      let isDone = await workspace.applyEdit(editFor(fix, document));
      // The agent reads the disk. But the user's own unsaved changes are not ours to save.
      if (isDone && wasSaved) isDone = await save(document);
      if (!isDone) throw new UserError(`The editor did not save ${path}.`);
    };
  }
}

function editFor(fix: Fix, document: TextDocument): WorkspaceEdit {
  const { start, end, text } = spliceBetween(fix.source.text, fix.text);
  const range = new Range(document.positionAt(start), document.positionAt(end));
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, range, text);
  return edit;
}
