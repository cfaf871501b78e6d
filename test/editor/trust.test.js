// Workspace trust is off while tests run inside the editor, so this one drives the packaged
// extension from outside.
import assert from 'node:assert/strict';
import { Scratch } from '../support/scratch.js';
import { until } from '../support/until.cjs';
import { runCommand, startPackaged } from './packaged.js';

describe('the packaged extension in an untrusted workspace', function () {
  this.timeout(600_000);

  it('audits at once, reports no local file, and compares with git once trust is given', async () => {
    const allow = (rule) => ({ '.claude/settings.json': { permissions: { allow: [rule] } } });
    const scratch = new Scratch(allow('Bash(npm test)')).commit().write(allow('Bash'));
    scratch.write({
      '.gitignore': '*.local.json\n',
      '.claude/settings.local.json': { permissions: { deny: ['Bash(my-private-tool *)'] } },
    });
    const { page, address, close } = await startPackaged(scratch, { trusted: false });
    try {
      await page.goto(`${address}?folder=${encodeURIComponent(scratch.project)}`);
      const item = page.locator('.statusbar-item', { hasText: 'Perms:' });
      assert.equal((await item.innerText()).trim(), 'Perms: 1 unrestricted');
      await page.getByRole('button', { name: 'Review in Panel' }).click();
      await page.getByText('once you trust this workspace').waitFor();

      await runCommand(page, 'Grantwatch: Create Permission Report');
      const report = page.locator('.view-lines', { hasText: '</details>' });
      const text = (await report.innerText()).replace(/\s+/g, ' ');
      assert.match(text, /Local files are left out.*Inventory: 1 grant in 1 file/);
      assert.doesNotMatch(text, /my-private-tool|settings\.local/);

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
