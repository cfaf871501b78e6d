import { join, portable } from '../base/paths.ts';
import type { Location, Machine } from './source.ts';

/** The folder in an environment variable, else the usual one under the home folder. */
export function folderFrom(
  { env, home, platform }: Machine,
  variable: string,
  usual: string,
): string {
  const value = env[variable];
  return join(home, value ? portable(value, platform) : usual);
}

/** Where desktop programs keep their settings. */
export function appData(machine: Machine): string {
  if (machine.platform === 'darwin') return `${machine.home}/Library/Application Support`;
  return machine.platform === 'win32'
    ? folderFrom(machine, 'APPDATA', 'AppData/Roaming')
    : folderFrom(machine, 'XDG_CONFIG_HOME', '.config');
}

/**
 * An administrator's folder. `windows` starts with the name of the variable that holds its root.
 */
export function systemFolder(
  machine: Machine,
  folders: { linux: string; darwin: string; windows: ['ProgramFiles' | 'ProgramData', string] },
): string {
  if (machine.platform !== 'win32') return folders[machine.platform];
  const [variable, name] = folders.windows;
  return `${folderFrom(machine, variable, variable === 'ProgramFiles' ? 'C:/Program Files' : 'C:/ProgramData')}/${name}`;
}

export const project = (path: string, optional?: boolean): Location => ({
  scope: 'project',
  path,
  optional,
});
export const local = (path: string): Location => ({ scope: 'local', path });
export const user = (path: string, optional?: boolean): Location => ({
  scope: 'user',
  path,
  optional,
});
export const managed = (path: string, weight?: number): Location => ({
  scope: 'managed',
  path,
  weight,
});

/** VS Code and its kin, by the name of their folder in `appData`. */
export const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor'];

/** Whether an editor's `User` folder is that of Cursor, or of one of its other builds. */
export function isCursorFolder(
  folder: string,
  { editorFolder, editorName = '' }: Machine,
): boolean {
  if (folder === editorFolder && /^cursor/i.test(editorName)) return true;
  return /\/\.?cursor[^/]*\/User$/i.test(folder);
}
