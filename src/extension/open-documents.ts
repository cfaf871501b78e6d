import { type TextDocument, type Uri, workspace } from 'vscode';
import { toCorePath } from '../workspace/machine.ts';

/** The editor opens the user's own settings under a scheme of its own. */
export const pathOf = (uri: Uri): string | undefined =>
  uri.scheme === 'file' || uri.scheme === 'vscode-userdata' ? toCorePath(uri.fsPath) : undefined;
export const documentOf = (path: string): TextDocument | undefined =>
  workspace.textDocuments.find(({ uri }) => pathOf(uri) === path);

export const unsavedText = (path: string): string | undefined =>
  workspace.textDocuments.find(({ isDirty, uri }) => isDirty && pathOf(uri) === path)?.getText();

/** The `.code-workspace` file that the window has open, if it is saved. */
export const workspaceFilePath = (): string | undefined =>
  workspace.workspaceFile && pathOf(workspace.workspaceFile);
