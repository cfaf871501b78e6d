// What a list shows and which rows are ticked can be seen only from outside the editor.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Scratch } from '../support/scratch.js';
import { pickInput, pickRows, runCommand, startPackaged } from './packaged.js';

const LOCAL = '.claude/settings.local.json';

describe('the questions of the packaged extension', function () {
  this.timeout(600_000);
  let scratch;
  let editor;
  let page;
  const treeRow = (hasText) => page.locator('.part.sidebar .monaco-list-row', { hasText });
  const pickRow = (hasText) => pickRows(page).filter({ hasText });

  before(async () => {
    scratch = new Scratch({
      '.gitignore': '*.local.json\n',
      '.claude/settings.json': { permissions: { deny: ['Read(./secrets/**)'] } },
      [LOCAL]: { permissions: { allow: ['Bash(make test)', 'Bash(npm *)', 'Bash(tox)'] } },
    }).commit();
    mkdirSync(join(scratch.base, 'second'));
    const file = join(scratch.base, 'both.code-workspace');
    writeFileSync(file, JSON.stringify({ folders: [{ path: 'project' }, { path: 'second' }] }));

    editor = await startPackaged(scratch);
    page = editor.page;
    await page.goto(`${editor.address}?workspace=${encodeURIComponent(file)}`);
    await page.getByRole('button', { name: 'Review in Panel' }).click();
  });

  after(() => editor?.close());

  it('shows a local file as the file on a first run', async () => {
    assert.match(await treeRow('not reviewed').innerText(), /^settings\.local\.json/);
    assert.equal(await treeRow('widened').count(), 0);
    await page.locator('.statusbar-item', { hasText: 'Perms: 1 not reviewed' }).waitFor();
  });

  it('lets Would This Run? switch to another folder, and to the shell', async () => {
    await runCommand(page, 'Grantwatch: Would This Run?');
    await page.getByText('Would This Run? In the folder project').waitFor();
    await pickInput(page).fill('read "secrets/my key.txt"');
    await pickRow('Read the file: secrets/my key.txt').waitFor();
    await pickRow('Claude Code: is refused').waitFor();

    await pickRow('Ask in the folder second').click();
    await page.getByText('Would This Run? In the folder second').waitFor();
    await pickRow('Claude Code: is refused').waitFor({ state: 'detached' });

    await pickRow('Take it as a shell command').click();
    await pickRow('Shell command: read "secrets/my key.txt"').waitFor();
    await pickInput(page).press('Escape');
  });

  it('lists what Mark as Reviewed would accept, and accepts only what is ticked', async () => {
    await runCommand(page, 'Grantwatch: Mark as Reviewed…');
    await page.getByText('Mark 3 widenings as reviewed?').waitFor();
    await pickRow('Bash(npm *)').getByRole('checkbox').click();
    await page.getByText('2 Selected').waitFor();
    await page.getByRole('button', { name: 'OK', exact: true }).click();

    assert.match(await treeRow('widened').innerText(), /^\+ Bash\(npm \*\)/);
    assert.deepEqual(scratch.findings('diff'), [`widened ${LOCAL}:5`]);
  });
});
