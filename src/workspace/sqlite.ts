import { createRequire } from 'node:module';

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

type Opener = new (file: string) => Database;

/** Node's own SQLite where there is one, so that the extension ships no binary. */
export function openDatabase(file: string): Database {
  const emitWarning = process.emitWarning.bind(process);
  // Loading it prints a warning that it is experimental.
  process.emitWarning = (): void => undefined;
  const builtIn = (
    process as { getBuiltinModule?: (id: string) => { DatabaseSync: Opener } | undefined }
  ).getBuiltinModule?.('node:sqlite');
  process.emitWarning = emitWarning;
  if (builtIn) return new builtIn.DatabaseSync(file);
  try {
    return new (createRequire(import.meta.url)('better-sqlite3') as Opener)(file);
  } catch (error) {
    if (
      error instanceof Error &&
      /Cannot find module|bindings file|NODE_MODULE_VERSION/.test(error.message)
    ) {
      throw new Error('reading it needs Node 22.13 or later, or the package better-sqlite3', {
        cause: error,
      });
    }
    throw error;
  }
}
