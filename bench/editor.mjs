// What typing, a search of the workspace and doing nothing cost the extension host of the real
// editor. Exits 1 if a goal is missed. With the argument `state`, only the cases with a large
// `~/.claude.json` run.
import { fileURLToPath } from 'node:url';
import { runInEditor } from '../test/editor/launch.js';
import { header, row } from './table.mjs';

const { error, rows } = await runInEditor(
  fileURLToPath(new URL('in-editor.cjs', import.meta.url)),
  process.argv.slice(2),
);
if (error) throw new Error(error);
header();
for (const each of rows) row(...each);
