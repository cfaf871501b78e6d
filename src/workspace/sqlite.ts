import { createRequire } from 'node:module';
import { causeOf } from './errors.ts';

/** The part that `node:sqlite` and better-sqlite3 have in common. */
export interface Database {
  prepare(sql: string): {
    all(...values: unknown[]): unknown[];
    get(...values: unknown[]): unknown;
    run(...values: unknown[]): unknown;
  };
  exec(sql: string): unknown;
  close(): unknown;
}

/** Whatever SQLite throws. It has no code, so that it never passes for a missing file. */
export class DatabaseFault extends Error {}

type Opener = new (file: string, options: object) => Database;

interface WithBuiltins {
  getBuiltinModule?: (id: string) => { DatabaseSync: Opener } | undefined;
}

/** How loading better-sqlite3 fails where it is absent, not built, or built for another Node. */
const NOT_INSTALLED = /Cannot find module|bindings file|NODE_MODULE_VERSION/;

function builtInSqlite(): Opener | undefined {
  const emitWarning = process.emitWarning.bind(process);
  // Loading it prints a warning that it is experimental.
  process.emitWarning = (): void => undefined;
  try {
    return (process as WithBuiltins).getBuiltinModule?.('node:sqlite')?.DatabaseSync;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Each step, from loading SQLite to closing the file, fails with a `DatabaseFault`. */
export function openDatabase(file: string, access?: 'read-only'): Database {
  const database = attempt(() => open(file, access === 'read-only'));
  return {
    prepare(sql) {
      const statement = attempt(() => database.prepare(sql));
      return {
        all: (...values) => attempt(() => statement.all(...values)),
        get: (...values) => attempt(() => statement.get(...values)),
        run: (...values) => attempt(() => statement.run(...values)),
      };
    },
    exec: (sql) => attempt(() => database.exec(sql)),
    close: () => attempt(() => database.close()),
  };
}

function attempt<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new DatabaseFault(causeOf(error), { cause: error });
  }
}

/** Node's own SQLite where there is one, so that the extension ships no binary. */
function open(file: string, readOnly: boolean): Database {
  const BuiltIn = builtInSqlite();
  if (BuiltIn) return new BuiltIn(file, { readOnly });

  try {
    const BetterSqlite = createRequire(import.meta.url)('better-sqlite3') as Opener;
    return new BetterSqlite(file, { readonly: readOnly });
  } catch (error) {
    if (!(error instanceof Error) || !NOT_INSTALLED.test(error.message)) throw error;
    throw new Error('reading it needs Node 22.13 or later, or the package better-sqlite3', {
      cause: error,
    });
  }
}
