// Reads the copies that VS Code keeps for its Timeline: one folder for each file, named by a hash.
import { readFileSync, readdirSync, statSync } from 'node:fs';

/** A folder that has just got a copy is among the newest, so the others need not be read. */
const NEWEST_FOLDERS = 10;

/** Whether the editor has lately kept a copy with these bytes. */
export function isInTimeline(editorFolder: string, bytes: Buffer): boolean {
  try {
    return newestFolders(`${editorFolder}/History`)
      .flatMap(pathsIn)
      .some((path) => statSync(path).size === bytes.length && readFileSync(path).equals(bytes));
  } catch {
    // The editor makes the folder with its first copy, and drops old copies at any time.
    return false;
  }
}

const pathsIn = (folder: string): string[] =>
  readdirSync(folder).map((name) => `${folder}/${name}`);

function newestFolders(history: string): string[] {
  return pathsIn(history)
    .map((path) => ({ path, stats: statSync(path) }))
    .filter(({ stats }) => stats.isDirectory())
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .slice(0, NEWEST_FOLDERS)
    .map(({ path }) => path);
}
