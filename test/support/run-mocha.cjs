const { readdirSync } = require('node:fs');
const { join } = require('node:path');

/** Runs the chosen files under a folder. A skipped test counts as failed, so that none is skipped in silence. */
exports.runMocha = async (folder, isWanted, options = {}) => {
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ reporter: 'dot', timeout: 60_000, ...options });
  for (const path of readdirSync(folder, { recursive: true }).sort().filter(isWanted)) mocha.addFile(join(folder, path));
  await mocha.loadFilesAsync();
  return new Promise((settle) => {
    const runner = mocha.run(() => settle({ passed: runner.stats.passes, failed: runner.stats.failures + runner.stats.pending }));
  });
};
