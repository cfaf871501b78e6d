import {
  type TextDocumentChangeEvent,
  type TextDocumentContentChangeEvent,
  type Selection,
  window,
} from 'vscode';

/** Nothing but white space and the marks of a comment. */
const BLANK_OR_COMMENT = /^[\s/#]*$/;

/**
 * The editor does not say who made an edit. A person's edits happen at the cursor of the active
 * editor, or are an undo or a redo. The selections are still those from before the edit when the
 * event arrives.
 */
export function isTyped({ document, contentChanges, reason }: TextDocumentChangeEvent): boolean {
  const isUndoOrRedo = reason !== undefined;
  if (isUndoOrRedo) return true;

  const editor = window.activeTextEditor;
  if (editor?.document !== document) return false;
  return contentChanges.every(
    (change) =>
      onlyAddsSpace(change) || editor.selections.some((cursor) => isAtCursor(change, cursor)),
  );
}

const onlyAddsSpace = ({ text, rangeLength }: TextDocumentContentChangeEvent): boolean =>
  rangeLength === 0 && text.trim() === '';

function isAtCursor(change: TextDocumentContentChangeEvent, selection: Selection): boolean {
  const { range } = change;
  if (range.isEqual(selection)) return true;
  if (range.isSingleLine && range.contains(selection.active)) return true;
  return pastesLine(change, selection) || editsOwnLine(change, selection);
}

/** A whole line that is pasted goes in above the cursor. */
function pastesLine(
  { range, text }: TextDocumentContentChangeEvent,
  selection: Selection,
): boolean {
  const atLineStart = range.start.character === 0 && range.start.line === selection.active.line;
  return range.isEmpty && atLineStart && text.endsWith('\n');
}

/** Deleting, commenting or moving the cursor's line. */
function editsOwnLine(
  { range, text }: TextDocumentContentChangeEvent,
  selection: Selection,
): boolean {
  const staysNear =
    range.start.line >= selection.start.line - 1 && range.end.line <= selection.end.line + 1;
  const overlaps = range.start.line <= selection.end.line && range.end.line >= selection.start.line;
  return staysNear && overlaps && BLANK_OR_COMMENT.test(text);
}
