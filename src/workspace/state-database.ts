// Reads VS Code's state.vscdb. Even a reader's lock can make VS Code delete the file at start-up, so only a copy is ever opened.
import { copyFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Placed } from '../core/agents/locations.ts';
import { stateKind, userFolders, vscode } from '../core/agents/vscode/index.ts';
import { STATE_ROWS, TOOL_CACHE_ROW } from '../core/agents/vscode/state.ts';
import { below, dirname, join as joinPaths } from '../core/base/paths.ts';
import { jsonc } from '../core/formats/index.ts';
import type { Plain } from '../core/formats/tree.ts';
import type { Machine } from '../core/model/source.ts';
import { expand } from './discover.ts';
import { causeOf, isMissing } from './errors.ts';
import { realPath, toCorePath } from './machine.ts';
import { openDatabase } from './sqlite.ts';
import { type Content, readText } from './text-file.ts';

const MAX_DATABASE_BYTES = 1 << 30;
const ATTEMPTS = 3;
const SIDE_FILES = ['-wal', '-journal'];

const copies = new Map<string, { stamp: string; content: Content }>();

const stampOf = (path: string): string =>
  ['', ...SIDE_FILES]
    .map((suffix) => statSync(path + suffix, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.mtimeMs} ${stats?.size}`)
    .join();

/** The rows that matter, as JSON with one approval a line. */
export function readState(path: string): Content | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_DATABASE_BYTES) {
      throw new Error(stats.isFile() ? 'it is larger than 1 GB' : 'it is not a file');
    }
    for (let attempt = 1; ; attempt++) {
      const stamp = stampOf(path);
      const known = copies.get(path);
      if (known?.stamp === stamp) return known.content;
      // A copy made while VS Code was writing may be torn, and is made again.
      const isSettled = (): boolean => attempt === ATTEMPTS || stampOf(path) === stamp;
      try {
        const content = stats.size === 0 ? { text: '' } : contentOf(rowsInCopy(path));
        if (isSettled()) copies.set(path, { stamp, content });
        if (isSettled()) return content;
      } catch (error) {
        if (isSettled()) throw error;
      }
    }
  } catch (error) {
    return isMissing(error)
      ? undefined
      : { text: '', trouble: { message: `the database cannot be read: ${causeOf(error)}` } };
  }
}

function rowsInCopy(path: string): { key: string; value: string }[] {
  const folder = scratchFolder();
  try {
    const copy = join(folder, 'state.vscdb');
    for (const suffix of ['', ...SIDE_FILES]) {
      if (statSync(path + suffix, { throwIfNoEntry: false })?.isFile()) {
        copyFileSync(path + suffix, copy + suffix);
      }
    }
    const database = openDatabase(copy);
    try {
      const query = `SELECT key, CAST(value AS TEXT) AS value FROM ItemTable WHERE key IN (${STATE_ROWS.map(() => '?').join()}) ORDER BY key`;
      return database.prepare(query).all(...STATE_ROWS) as { key: string; value: string }[];
    } finally {
      database.close();
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function scratchFolder(): string {
  try {
    return mkdtempSync(join(tmpdir(), 'grantwatch-'));
  } catch (error) {
    // With the system's code, a missing temporary folder would pass for a missing database.
    throw new Error(`no copy can be made in ${tmpdir()}, since ${causeOf(error)}`, {
      cause: error,
    });
  }
}

function contentOf(rows: { key: string; value: string }[]): Content {
  const table: Record<string, Plain> = {};
  let trouble: Content['trouble'];
  for (const { key, value } of rows) {
    try {
      // Of the cached tools, only the names of their servers are needed.
      table[key] = JSON.parse(
        key === TOOL_CACHE_ROW
          ? JSON.stringify(JSON.parse(value), ['serverTools', 'serverName'])
          : value,
      ) as Plain;
    } catch {
      trouble = { message: `the row ${key} is not valid JSON`, outcome: 'tolerated' };
    }
  }
  return { text: `${JSON.stringify(table, null, 2)}\n`, trouble };
}

/** The databases of the windows that have had this folder open. */
export function workspaceDatabases(root: string, machine: Machine): Placed[] {
  const real = realPath(root);
  return userFolders(machine).flatMap((folder, index) =>
    expand(`${folder}/workspaceStorage/*/workspace.json`)
      .filter((path) =>
        foldersOfWindow(path).some((each) => below(root, each) === '' || below(real, each) === ''),
      )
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

function foldersOfWindow(path: string): string[] {
  const read = (file: string): ReturnType<typeof jsonc.parse>['root'] =>
    jsonc.parse(readText(file)?.text ?? '').root;
  const window = read(path);
  const listed = localPath(window?.get('workspace')?.string).flatMap((file) =>
    (read(file)?.get('folders')?.items ?? []).map((entry) =>
      joinPaths(dirname(file), entry.get('path')?.string?.replaceAll('\\', '/') ?? '.'),
    ),
  );
  return [...localPath(window?.get('folder')?.string), ...listed];
}

/** None for a remote window, or for a URI that names no path on this system. */
function localPath(uri = ''): string[] {
  try {
    return [toCorePath(fileURLToPath(uri))];
  } catch {
    return [];
  }
}
