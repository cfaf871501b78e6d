const { readdirSync } = require('node:fs');
const { join } = require('node:path');
require('./version.cjs');

/**
 * Runs the chosen files under a folder. A skipped test counts as failed, unless its title says what
 * this system lacks. On Linux all must run.
 */
exports.runMocha = async (folder, isWanted, options = {}) => {
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ reporter: 'dot', timeout: 60_000, ...options });
  for (const path of readdirSync(folder, { recursive: true }).sort().filter(isWanted)) {
    mocha.addFile(join(folder, path));
  }
  await mocha.loadFilesAsync();
  return new Promise((settle) => {
    let excused = 0;
    const runner = mocha.run(() =>
      settle({
        passed: runner.stats.passes,
        failed: runner.stats.failures + runner.stats.pending - excused,
      }),
    );
    runner.on('pending', (test) => {
      if (process.platform === 'linux' || !test.fullTitle().includes('(skipped: ')) return;
      console.log(`\n${test.fullTitle()}`);
      excused++;
    });
  });
};
