// Finds the state.vscdb of each VS Code window that has had a folder open.
import { fileURLToPath } from 'node:url';
import type { Placed } from '../core/agents/locations.ts';
import { stateKind, vscode } from '../core/agents/vscode/index.ts';
import { stateFolders, userFolders } from '../core/agents/vscode/profile.ts';
import { below, dirname, join } from '../core/base/paths.ts';
import { jsonc } from '../core/formats/index.ts';
import type { Node } from '../core/formats/tree.ts';
import type { Machine } from '../core/model/source.ts';
import { expand } from './expand.ts';
import { realPath, toCorePath } from './machine.ts';
import { readText } from './text-file.ts';

export function workspaceDatabases(root: string, machine: Machine): Placed[] {
  const real = realPath(root);
  const isRoot = (folder: string): boolean =>
    below(root, folder) === '' || below(real, folder) === '';

  return stateFolders(machine).flatMap((folder, index) =>
    expand(`${folder}/workspaceStorage/*/workspace.json`)
      .filter((path) => foldersOfWindow(path).some(isRoot))
      .map((path): Placed => ({
        agent: vscode,
        kind: stateKind,
        scope: 'local',
        folder: root,
        personal: true,
        optional: index > 0,
        path: `${dirname(path)}/state.vscdb`,
      })),
  );
}

/** The folders that a window has had open. */
export const foldersOfWindows = (machine: Machine): string[] =>
  userFolders(machine)
    .flatMap((folder) => expand(`${folder}/workspaceStorage/*/workspace.json`))
    .flatMap(foldersOfWindow);

const readJson = (path: string): Node | undefined => jsonc.parse(readText(path)?.text ?? '').root;

/** A window has one folder open, or a `.code-workspace` file that lists several. */
function foldersOfWindow(path: string): string[] {
  const window = readJson(path);
  const listed = localPath(window?.get('workspace')?.string).flatMap(foldersListedIn);
  return [...localPath(window?.get('folder')?.string), ...listed];
}

function foldersListedIn(workspaceFile: string): string[] {
  const entries = readJson(workspaceFile)?.get('folders')?.items ?? [];
  return entries.map((entry) => {
    const written = entry.get('path')?.string ?? '.';
    return join(dirname(workspaceFile), written.replaceAll('\\', '/'));
  });
}

/** None for a remote window, or for a URI that names no path on this system. */
function localPath(uri = ''): string[] {
  try {
    return [toCorePath(fileURLToPath(uri))];
  } catch {
    return [];
  }
}
