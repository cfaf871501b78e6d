import {
  type TextDocumentChangeEvent,
  type TextDocumentContentChangeEvent,
  type Selection,
  window,
} from 'vscode';

/**
 * The editor does not say who made an edit. A person's edits happen at the cursor of the active editor, or are an undo or a redo.
 * The selections are still those from before the edit when the event arrives.
 */
export function isTyped({ document, contentChanges, reason }: TextDocumentChangeEvent): boolean {
  const editor = window.activeTextEditor;
  if (reason !== undefined) return true;
  return (
    editor?.document === document &&
    contentChanges.every(
      (change) =>
        change.text.trim() + change.rangeLength === '0' ||
        editor.selections.some((selection) => isAtCursor(change, selection)),
    )
  );
}

function isAtCursor(
  { range, text }: TextDocumentContentChangeEvent,
  selection: Selection,
): boolean {
  if (range.isEqual(selection) || (range.isSingleLine && range.contains(selection.active))) {
    return true;
  }
  // Pasting a whole line, which goes in above the cursor.
  if (
    range.isEmpty &&
    range.start.character === 0 &&
    range.start.line === selection.active.line &&
    text.endsWith('\n')
  ) {
    return true;
  }
  // Deleting, commenting or moving the cursor's line.
  const nearby =
    range.start.line >= selection.start.line - 1 && range.end.line <= selection.end.line + 1;
  return (
    nearby &&
    range.start.line <= selection.end.line &&
    range.end.line >= selection.start.line &&
    /^[\s/#]*$/.test(text)
  );
}
