// Reads VS Code's state.vscdb. Even a reader's lock can make VS Code delete the file at start-up,
// so only a copy is ever opened.
import { copyFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { STATE_ROWS, TOOL_CACHE_ROW } from '../core/agents/vscode/state.ts';
import type { Plain } from '../core/formats/tree.ts';
import { causeOf, isMissing } from './errors.ts';
import { openDatabase } from './sqlite.ts';
import { type Content, unreadable } from './text-file.ts';

interface Row {
  key: string;
  value: string;
}

const MAX_DATABASE_BYTES = 1 << 30;
const ATTEMPTS = 3;
/** The database itself, and the files in which SQLite keeps its latest changes. */
const SUFFIXES = ['', '-wal', '-journal'];

const copies = new Map<string, { stamp: string; content: Content }>();

const stampOf = (path: string): string =>
  SUFFIXES.map((suffix) => statSync(path + suffix, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.mtimeMs} ${stats?.size}`)
    .join();

/** The rows that matter, as JSON with one approval a line. */
export function readState(path: string): Content | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_DATABASE_BYTES) throw new Error('it is larger than 1 GB');
    return stats.size === 0 ? { text: '' } : readSettled(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    return unreadable(`the database cannot be read: ${causeOf(error)}`);
  }
}

/** A copy made while VS Code was writing may be torn, and is made again. */
function readSettled(path: string): Content {
  for (let attempt = 1; ; attempt++) {
    const stamp = stampOf(path);
    const known = copies.get(path);
    if (known?.stamp === stamp) return known.content;

    const isSettled = (): boolean => attempt === ATTEMPTS || stampOf(path) === stamp;
    try {
      const content = contentOf(rowsInCopy(path));
      if (!isSettled()) continue;
      copies.set(path, { stamp, content });
      return content;
    } catch (error) {
      if (isSettled()) throw error;
    }
  }
}

function rowsInCopy(path: string): Row[] {
  const folder = scratchFolder();
  try {
    const copy = join(folder, 'state.vscdb');
    for (const suffix of SUFFIXES) {
      if (statSync(path + suffix, { throwIfNoEntry: false })?.isFile()) {
        copyFileSync(path + suffix, copy + suffix);
      }
    }
    return rowsIn(copy);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function rowsIn(path: string): Row[] {
  const slots = STATE_ROWS.map(() => '?').join();
  const query = `SELECT key, CAST(value AS TEXT) AS value FROM ItemTable WHERE key IN (${slots}) ORDER BY key`;
  const database = openDatabase(path);
  try {
    return database.prepare(query).all(...STATE_ROWS) as Row[];
  } finally {
    database.close();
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

function contentOf(rows: readonly Row[]): Content {
  const table: Record<string, Plain> = {};
  let trouble: Content['trouble'];
  for (const row of rows) {
    try {
      table[row.key] = valueOf(row);
    } catch {
      trouble = { message: `the row ${row.key} is not valid JSON`, outcome: 'tolerated' };
    }
  }
  return { text: `${JSON.stringify(table, null, 2)}\n`, trouble };
}

function valueOf({ key, value }: Row): Plain {
  const whole = JSON.parse(value) as Plain;
  if (key !== TOOL_CACHE_ROW) return whole;
  // Of the cached tools, only the names of their servers are needed.
  return JSON.parse(JSON.stringify(whole, ['serverTools', 'serverName'])) as Plain;
}
