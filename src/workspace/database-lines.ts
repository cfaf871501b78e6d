// Reads a history that is a database, while its agent may be writing to it.
import { statSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { openDatabase } from './sqlite.ts';

interface Row {
  position: number;
  line: string;
}

/** Each batch is a short read of its own, so that the agent never has to wait. */
const ROWS_AT_ONCE = 200;
const BUSY_MS = 500;

/** The latest changes are in the log beside it. */
export const lastWriteTo = (path: string): number =>
  Math.max(
    ...[path, `${path}-wal`].map((each) => statSync(each, { throwIfNoEntry: false })?.mtimeMs ?? 0),
  );

export async function* batchesOfRows(
  path: string,
  query: string,
  from: number,
): AsyncGenerator<{ lines: string[]; bytes: number }> {
  const database = openDatabase(path, 'read-only');
  try {
    database.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
    const statement = database.prepare(query);
    let after: number | undefined = 0;
    while (after !== undefined) {
      const values: object = { after, from, limit: ROWS_AT_ONCE };
      const rows = statement.all(values) as Row[];
      const lines = rows.map(({ line }) => line);
      yield { lines, bytes: lines.join('').length };
      after = rows.at(-1)?.position;
      await breathe();
    }
  } finally {
    database.close();
  }
}
