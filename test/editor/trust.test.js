// Workspace trust is off while tests run inside the editor, so this one drives the packaged
// extension from outside.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { run } from '../../scripts/setup.mjs';
import { Scratch } from '../support/scratch.js';
import { until } from '../support/until.cjs';
import { startCodeServer } from './code-server.js';

describe('the packaged extension in an untrusted workspace', function () {
  this.timeout(600_000);

  it('audits at once, and compares with git once trust is given', async () => {
    const allow = (rule) => ({ '.claude/settings.json': { permissions: { allow: [rule] } } });
    const scratch = new Scratch(allow('Bash(npm test)')).commit().write(allow('Bash'));
    const vsix = join(scratch.base, 'grantwatch.vsix');
    assert.ok(
      run(
        'npx',
        [
          'vsce',
          'package',
          '--no-dependencies',
          '--allow-missing-repository',
          '--no-rewrite-relative-links',
          '--out',
          vsix,
        ],
        { stdio: 'ignore' },
      ),
      'vsce failed',
    );
    const { page, address, close } = await startCodeServer(scratch, { vsix, trusted: false });
    try {
      await page.goto(`${address}?folder=${encodeURIComponent(scratch.project)}`);
      const item = page.locator('.statusbar-item', { hasText: 'Perms:' });
      assert.equal((await item.innerText()).trim(), 'Perms: 1 unrestricted');
      await page.getByRole('button', { name: 'Review in Panel' }).click();
      await page.getByText('once you trust this workspace').waitFor();
      await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).click();
      await page
        .getByRole('button', { name: /^Trust\b/ })
        .first()
        .click();
      await until('the drift', async () => (await item.innerText()).includes('1 widened'), 90_000);
    } finally {
      await close();
    }
  });
});
