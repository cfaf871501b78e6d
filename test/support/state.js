// Lays a real state.vscdb where VS Code keeps it.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openDatabase } from '../../src/workspace/sqlite.ts';
import { jsonData } from './memory.js';
import { Scratch } from './scratch.js';

export const USER_FOLDER = `~/${{ darwin: 'Library/Application Support', win32: 'AppData/Roaming' }[process.platform] ?? '.config'}/Code/User`;
const SERVERS = [
  'github',
  'microsoft/playwright-mcp',
  'My Files',
  'postgres-database-dev',
  'postgres-database-prod',
];

export function fillDatabase(file, rows) {
  mkdirSync(dirname(file), { recursive: true });
  const database = openDatabase(file);
  database.exec(
    'CREATE TABLE IF NOT EXISTS ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)',
  );
  for (const [key, value] of Object.entries(rows)) {
    database.prepare('INSERT INTO ItemTable VALUES (?, ?)').run(key, value);
  }
  database.close();
}

/** A project whose editor state is one of the recorded samples. */
export function withState(name) {
  const { database, rows } = jsonData('state-samples.json').find((sample) => sample.name === name);
  const folder = `${USER_FOLDER}/${database === 'global' ? 'globalStorage' : 'workspaceStorage/0123abcd'}`;
  const scratch = new Scratch({
    '.vscode/mcp.json': {
      servers: Object.fromEntries(SERVERS.map((server) => [server, { command: './server' }])),
    },
  }).commit();
  if (database !== 'global') {
    scratch.write({ [`${folder}/workspace.json`]: { folder: pathToFileURL(scratch.project) } });
  }
  const path = `${folder}/state.vscdb`;
  fillDatabase(scratch.path(path), rows);
  return {
    scratch,
    path,
    grants: () => scratch.json('scan').grants.filter((grant) => grant.path === path),
  };
}
