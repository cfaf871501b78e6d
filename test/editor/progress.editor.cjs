const assert = require('node:assert/strict');
const vscode = require('vscode');
const { CLAUDE, allow, extension, given, run, until } = require('./workbench.cjs');

describe('progress', () => {
  const { withProgress } = vscode.window;
  const shown = new Set();
  before(() => {
    vscode.window.withProgress = (options, task) => {
      shown.add(options.title);
      return withProgress(options, task).finally(() => shown.delete(options.title));
    };
  });
  after(() => (vscode.window.withProgress = withProgress));

  it('is shown while a scan is slow, but not at once, and goes when it ends', async () => {
    await given({ [CLAUDE]: allow('Bash(npm test)') });
    const { audits } = await extension();
    let isHeld = true;
    const slowView = audits.addView(function* () {
      while (isHeld) yield;
    });
    try {
      const scan = run('grantwatch.scanNow');
      await new Promise(setImmediate);
      assert.ok(!shown.has('Scanning…'));

      await until('the notification', () => shown.has('Scanning…'));
      await until('the status bar', () => shown.has("Auditing the agents' permissions"));
      isHeld = false;
      await scan;
      await until('the progress to go', () => shown.size === 0);
    } finally {
      isHeld = false;
      slowView.dispose();
    }
  });
});
