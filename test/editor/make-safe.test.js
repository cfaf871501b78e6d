// The page of Make It Safe is a webview, which can be pressed only from outside.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { Scratch } from '../support/scratch.js';
import { eventually, fromPalette, openWithAuditView, toast } from './development.js';
import { pickRows } from './packaged.js';

const CLAUDE = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const allowing = (...allow) => ({ permissions: { allow } });
const RULES = ['Bash(chmod *)', 'Bash(python3 *)', 'Bash(ls *)'];

describe('Make It Safe in the editor', function () {
  this.timeout(300_000);
  let scratch;
  let editor;
  let page;

  const view = () => page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const shows = (text) => view().getByText(text).first().waitFor();
  const press = (name) => view().getByRole('button', { name }).click();
  const status = () => scratch.git('status', '--porcelain');

  before(async () => {
    scratch = new Scratch({
      [CLAUDE]: allowing(...RULES),
      '.vscode/settings.json': { 'roo-cline.allowedCommands': ['npm'] },
    }).commit();
    editor = await openWithAuditView(scratch, { 'grantwatch.readHistories': 'no' });
    page = editor.page;
  });

  after(() => editor?.close());

  it('previews from the title bar, with the price, and no extra ticked', async () => {
    await page.locator('.part.sidebar').hover();
    await page.locator('.part.sidebar .action-label[aria-label="Make It Safe…"]').first().click();
    await shows("Unknown, since your agents' histories were not read");
    await shows('becomes Bash(chmod +x *)');
    assert.equal(await view().locator('input:checked').count(), 0);
    assert.equal(status(), '');
  });

  it('writes the ticked extras too, says what is left, and undoes all of it', async () => {
    await view().getByLabel('force pushes').check();
    await shows('in .grantwatch/config.json: history');
    await view().getByLabel('Install the gate').check();
    await shows('Installs the hook for');
    await press(/^Apply/);
    await shows(/findings of high risk went from \d to 1\./);
    await view().getByRole('button', { name: 'Revoke' }).waitFor();
    assert.deepEqual(JSON.parse(scratch.read('.grantwatch/config.json')).protections, ['history']);
    assert.ok(JSON.parse(scratch.read(LOCAL)).hooks);

    await press('Undo');
    await toast(page, 'Undone').waitFor();
    assert.equal(status(), '');
  });

  it("raises no alert for the files that Undo deleted, but does for an agent's deletion", async () => {
    const alerts = toast(page, 'has just widened');
    // An alert about the Undo would come before this one, or as part of it.
    scratch.write({
      [LOCAL]: { permissions: { allow: ['Bash(curl *)'], deny: ['Bash(chmod *)'] } },
    });
    await alerts.filter({ hasText: 'curl' }).waitFor();
    assert.doesNotMatch((await alerts.allInnerTexts()).join(), /config\.json|other file/);

    rmSync(scratch.path(LOCAL));
    await alerts.filter({ hasText: 'chmod' }).waitFor();
    await fromPalette(page, 'Notifications: Clear All Notifications');
  });

  it('refuses a file that has changed since the preview', async () => {
    await fromPalette(page, 'Grantwatch: Make It Safe…');
    await shows('The price in prompts');
    scratch.write({ [CLAUDE]: allowing(...RULES.slice(1)) });
    await press(/^Apply/);
    await eventually('the refusal', () => toast(page, 'has changed since it was read').count());
    assert.deepEqual(JSON.parse(scratch.read(CLAUDE)), allowing(...RULES.slice(1)));
  });
});

describe('Make It Safe with several folders', function () {
  this.timeout(300_000);
  let editor;
  after(() => editor?.close());

  it('offers the riskiest folder first, changes only the chosen one, and names the rest', async () => {
    const scratch = new Scratch({
      'all.code-workspace': { folders: ['docs', 'api', 'web'].map((path) => ({ path })) },
      [`docs/${CLAUDE}`]: allowing('Bash(ls *)'),
      [`api/${CLAUDE}`]: allowing('Bash(chmod *)'),
      [`web/${CLAUDE}`]: allowing(...RULES),
    }).commit();
    const settings = { 'grantwatch.readHistories': 'no' };
    editor = await openWithAuditView(scratch, settings, 'all.code-workspace');
    const { page } = editor;

    await fromPalette(page, 'Grantwatch: Make It Safe…');
    await pickRows(page).getByText('0 findings of high risk').waitFor();
    const rows = await pickRows(page).allInnerTexts();
    assert.deepEqual(
      rows.map((row) => /^([a-z]+)\s*(\d) findings? of high/.exec(row).slice(1).join(' ')),
      ['web 2', 'api 1', 'docs 0'],
    );

    await pickRows(page).getByText('api').click();
    const view = page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await view.getByRole('heading', { name: 'Make api safe' }).waitFor();
    await view.getByRole('button', { name: /^Apply/ }).click();
    await view.getByText('There are still findings in web.').waitFor();
    assert.equal(scratch.git('diff', '--name-only').trim(), `api/${CLAUDE}`);

    await view.getByRole('button', { name: 'Make Another Folder Safe…' }).click();
    await pickRows(page).getByText('2 findings of high risk').click();
    await view.getByRole('heading', { name: 'Make web safe' }).waitFor();
  });
});
