// Reads one row of a database that holds logins and can be gigabytes long, and so is never copied.
import { statSync } from 'node:fs';
import type { Excerpt } from '../core/model/source.ts';
import { causeOf, isMissing } from './errors.ts';
import { openDatabase } from './sqlite.ts';
import { type Content, unreadable } from './text-file.ts';

/** How long to wait while the editor writes. */
const BUSY_MS = 500;

/** What the excerpt keeps of its row, as JSON. */
export function readExcerpt(path: string, excerpt: Excerpt): Content | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    const value = stats.size === 0 ? undefined : valueIn(path, excerpt.row);
    return value === undefined ? { text: '' } : contentOf(value, excerpt);
  } catch (error) {
    if (isMissing(error)) return undefined;
    return unreadable(`the database cannot be read: ${causeOf(error)}`);
  }
}

function valueIn(path: string, key: string): string | undefined {
  const database = openDatabase(path, 'read-only');
  try {
    database.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
    const query = database.prepare(
      'SELECT CAST(value AS TEXT) AS value FROM ItemTable WHERE key = ?',
    );
    return (query.get(key) as { value: string | null } | undefined)?.value ?? undefined;
  } finally {
    database.close();
  }
}

function contentOf(value: string, excerpt: Excerpt): Content {
  try {
    return { text: `${JSON.stringify(excerpt.keep(JSON.parse(value)), null, 2)}\n` };
  } catch {
    // The parser's own message would quote the row.
    return unreadable('the row with its settings is not valid JSON');
  }
}
