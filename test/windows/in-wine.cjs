// Node under Wine cannot make a stream of a Unix pipe or file, which Mocha prints to. So the tests
// run in a child, whose pipes are Wine's own.
const { spawn } = require('node:child_process');
const { writeSync } = require('node:fs');

// Node opens this stream whenever it closes any pipe.
Object.defineProperty(process, 'stderr', { value: undefined });

const child = spawn(process.execPath, [`${__dirname}/run.cjs`, ...process.argv.slice(2)], {
  env: { ...process.env, UNDER_WINE: '1', NODE_NO_WARNINGS: '1' },
});
for (const output of [child.stdout, child.stderr]) output.on('data', (data) => writeSync(1, data));
child.on('close', (code) => (process.exitCode = code ?? 1));
