import { rmSync } from 'node:fs';
import { join } from 'node:path';
import sqlite, { type Database } from 'node-sqlite3-wasm';

/** Step N takes the schema from version N to N + 1. */
const MIGRATIONS = [
  `CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
   CREATE TABLE channels (id TEXT PRIMARY KEY, user TEXT NOT NULL, claimHash TEXT NOT NULL, tokenHash TEXT, hello TEXT, push TEXT, expires INTEGER);
   CREATE INDEX channels_by_user ON channels (user);
   CREATE TABLE requests (serial INTEGER PRIMARY KEY, user TEXT NOT NULL, id TEXT NOT NULL, digest TEXT NOT NULL, expires INTEGER NOT NULL, bytes INTEGER NOT NULL, channels TEXT NOT NULL, answer TEXT, UNIQUE (user, id));
   CREATE INDEX requests_by_user ON requests (user, bytes);
   CREATE INDEX requests_by_expiry ON requests (expires);
   CREATE TABLE boxes (request INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE, channel TEXT NOT NULL REFERENCES channels ON DELETE CASCADE, box TEXT NOT NULL, PRIMARY KEY (request, channel));
   CREATE INDEX boxes_by_channel ON boxes (channel, request);`,
];

/** Tables that an older relay can ignore. They leave the version alone, so that it still starts. */
const ADDITIONS = `
  CREATE TABLE IF NOT EXISTS notices (serial INTEGER PRIMARY KEY, channel TEXT NOT NULL REFERENCES channels ON DELETE CASCADE, id TEXT NOT NULL, expires INTEGER NOT NULL, box TEXT NOT NULL, UNIQUE (channel, id));
  CREATE INDEX IF NOT EXISTS notices_by_expiry ON notices (expires);
  CREATE TABLE IF NOT EXISTS push_results (channel TEXT PRIMARY KEY REFERENCES channels ON DELETE CASCADE, result TEXT NOT NULL);`;

/** The caller must hold the folder's lock. */
export function openDatabase(folder: string): Database {
  const path = join(folder, 'relay.db');
  // The driver's own lock is a directory, which a killed process leaves behind.
  rmSync(`${path}.lock`, { recursive: true, force: true });
  const database = new sqlite.Database(path);
  try {
    // The driver mistakes its own lock for a writer's and so never replays a rollback journal. It
    // does recover a WAL, which needs exclusive mode here.
    database.exec(
      'PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON',
    );
    const version = Number(database.get('PRAGMA user_version')?.user_version);
    if (version > MIGRATIONS.length) throw new Error(`${path} was written by a newer Grantwatch`);
    MIGRATIONS.slice(version).forEach((step, index) =>
      database.exec(`BEGIN; ${step} PRAGMA user_version = ${version + index + 1}; COMMIT`),
    );
    database.exec(ADDITIONS);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
