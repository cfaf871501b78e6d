// The editor calls `run` in its extension host. The result goes to a file, since the host's console
// is not ours.
const { writeFileSync } = require('node:fs');
const { runMocha } = require('../support/run-mocha.cjs');

exports.run = async () => {
  const lines = [];
  function reporter(runner) {
    runner.on('pass', (test) => lines.push(`  ok      ${test.fullTitle()}`));
    runner.on('fail', (test, error) => lines.push(`  FAILED  ${test.fullTitle()}\n${error.stack}`));
  }
  const patterns = process.env.GRANTWATCH_TEST_PATTERNS.split(' ');
  const isWanted = (path) =>
    path.endsWith('.editor.cjs') && patterns.every((pattern) => path.includes(pattern));
  const counts = await runMocha(__dirname, isWanted, { reporter }).catch((error) => {
    lines.push(error.stack);
    return { passed: 0, failed: 1 };
  });
  writeFileSync(process.env.GRANTWATCH_TEST_RESULT, JSON.stringify({ ...counts, lines }));
  if (counts.failed > 0) throw new Error(`${counts.failed} editor tests failed`);
};
