// Runs every test, or with `unit` or `editor` only those. Further words pick the files whose path
// holds them.
import { join } from 'node:path';
import { installAndBuild, root, say } from './setup.mjs';
import { caddy, chromium, powerShell, redisServer } from './tools.mjs';

installAndBuild();
const [only, ...patterns] = process.argv.slice(2);
const results = [];
process.chdir(root);

if (only !== 'editor') {
  // Installed here, where no test's timeout runs. The tests call the same functions, and fail if
  // one throws.
  for (const tool of [chromium, redisServer, caddy, powerShell]) {
    try {
      await tool();
    } catch (error) {
      say(error.message);
    }
  }
  (await import('tsx/esm/api')).register();
  const { runMocha } = await import('../test/support/run-mocha.cjs');
  results.push(
    await runMocha(
      join(root, 'test'),
      (path) => path.endsWith('.test.js') && patterns.every((pattern) => path.includes(pattern)),
    ),
  );
}
if (only !== 'unit') {
  try {
    results.push(await (await import('../test/editor/launch.js')).runEditorTests(patterns));
  } catch (error) {
    say(`The editor tests could not run: ${error.message}`);
    results.push({ passed: 0, failed: 1 });
  }
}

const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
console.log(`${total('passed')} passed, ${total('failed')} failed`);
process.exit(total('failed') > 0 || total('passed') === 0 ? 1 : 0);
