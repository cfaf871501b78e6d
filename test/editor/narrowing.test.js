// The question about histories and the refactor preview can be answered only from outside.
import assert from 'node:assert/strict';
import { withSession } from '../support/histories.js';
import { Scratch } from '../support/scratch.js';
import {
  changeSettings,
  eventually,
  fromPalette,
  openWithAuditView,
  toast,
  treeRow,
  userSettings,
} from './development.js';

const CLAUDE = '.claude/settings.json';
const USERS = `~/${CLAUDE}`;
const CONSENT = 'grantwatch.readHistories';

const ALLOW = ['Bash(make test)', 'Bash(git push *)', 'Bash(npm *)', 'Bash(terraform *)'];
const times = (amount, command) => Array.from({ length: amount }, () => command);

describe('Narrow in the editor', function () {
  this.timeout(600_000);
  let scratch;
  let editor;
  let page;
  let original;

  const permissions = (name = CLAUDE) => JSON.parse(scratch.read(name)).permissions;
  const dialog = () => page.locator('.monaco-dialog-box');
  const preview = () => page.locator('.bulk-edit-panel');
  const changes = () => preview().locator('.monaco-list-row:has(.textedit)');
  const change = (grant) => changes().filter({ hasText: grant });
  const press = (name) => preview().getByRole('button', { name, exact: true }).click();
  const line = (hasText) => page.locator('.editor-instance .view-line', { hasText });

  async function apply(...grants) {
    for (const grant of grants) await change(grant).getByRole('checkbox').check();
    await press('Apply');
  }

  async function discard() {
    await press('Discard');
    await preview().waitFor({ state: 'hidden' });
  }

  /** An audit that is under way moves the rows from under the pointer. */
  const rowsAtRest = () =>
    eventually('the rows to rest', async () => {
      const shown = () => page.locator('.part.sidebar').innerText();
      const earlier = await shown();
      await page.waitForTimeout(2000);
      return earlier === (await shown());
    });

  async function pressFirstAction(text) {
    await rowsAtRest();
    await treeRow(page, text).hover();
    const first = treeRow(page, text).locator('.actions .action-label').first();
    assert.equal(await first.getAttribute('aria-label'), 'Narrow…');
    await first.click();
  }

  async function undoAndSave() {
    await fromPalette(page, 'Notifications: Clear All Notifications');
    await line('"permissions"').click();
    await page.keyboard.press('ControlOrMeta+z');
    await page.keyboard.press('ControlOrMeta+s');
    await eventually('the old text', () => scratch.read(CLAUDE) === original);
    await treeRow(page, 'Bash(terraform *)').waitFor();
  }

  before(async () => {
    scratch = new Scratch({
      'package.json': { scripts: { build: 'tsc', test: 'mocha', lint: 'eslint .' } },
      '.vscode/settings.json': { [CONSENT]: 'yes' },
      [CLAUDE]: { permissions: { allow: ALLOW } },
      [USERS]: { permissions: { allow: ['Bash(kubectl *)'] } },
    }).commit();
    original = scratch.read(CLAUDE);
    withSession(scratch, [...times(9, 'npm test'), ...times(4, 'npm run build'), 'npm publish']);
    const pushes = ['origin main', 'origin fix-login', '-u origin docs', '--force origin docs'];
    withSession(
      scratch,
      pushes.map((rest) => `git push ${rest}`),
      { daysAgo: 20 },
    );

    editor = await openWithAuditView(scratch);
    page = editor.page;
  });

  after(() => editor?.close());

  it('asks about histories only when it needs them, whatever the workspace says', async () => {
    assert.equal(await dialog().count(), 0);
    await pressFirstAction('Bash(npm *)');
    assert.match(await dialog().innerText(), /reads the tool calls[^]*Nothing is stored/);
    assert.equal(await treeRow(page, 'used').count(), 0);

    await dialog().getByRole('button', { name: 'Cancel' }).click();
    assert.equal(userSettings(scratch)[CONSENT], undefined);
  });

  it('goes by everyday uses after a no, and says so', async () => {
    await pressFirstAction('Bash(npm *)');
    await dialog().getByRole('button', { name: "Don't Read" }).click();
    assert.match(await change('Bash(npm *)').innerText(), /Histories are not read/);
    assert.equal(userSettings(scratch)[CONSENT], 'no');

    await apply('Bash(npm *)');
    await toast(page, `Narrowed 1 grant in ${CLAUDE}. Histories are not read`).waitFor();
    assert.ok(permissions().allow.some((rule) => rule.startsWith('Bash(npm run lint')));
    assert.ok(!permissions().allow.includes('Bash(npm *)'));
    assert.equal(await treeRow(page, 'used').count(), 0);
  });

  it('is undone in one step', undoAndSave);

  it('shows each change of every file with its price, and writes nothing if discarded', async () => {
    await changeSettings(page, scratch, { [CONSENT]: 'yes' });
    await treeRow(page, 'used 14 times').waitFor();

    await fromPalette(page, 'Grantwatch: Narrow All Broad Grants…');
    const textOf = (grant) => change(grant).innerText();
    assert.match(
      await textOf('Bash(npm *)'),
      /Keeps 13 of its 14 calls in 20 days; loses npm publish/,
    );
    assert.match(await textOf('Bash(git push *)'), /stays, and gains \d+ guards. Keeps 3 of its 4/);
    assert.match(await textOf('Bash(terraform *)'), /is removed. No call needed it in 20 days/);
    assert.match(await textOf('Bash(kubectl *)'), /is removed/);
    assert.equal(await changes().count(), 4);

    await change('Bash(git push *)').getByRole('checkbox').check();
    await change('Bash(git push *)').click();
    await line(/ask\sBash\(git\spush.*--force/)
      .first()
      .waitFor();

    await discard();
    await toast(page, 'Nothing was changed').waitFor();
    assert.equal(scratch.read(CLAUDE), original);
    assert.equal(await toast(page, 'Narrowed').count(), 0);
  });

  it('writes only the ticked change of a file, with its comma', async () => {
    await treeRow(page, 'Bash(npm *)').click();
    await line('Bash(npm *)').waitFor();
    await fromPalette(page, 'Grantwatch: Narrow This File…');
    await change('Bash(terraform *)').waitFor();
    assert.equal(await changes().count(), 3);

    await apply('Bash(terraform *)');
    await toast(page, `Narrowed 1 grant in ${CLAUDE}.`).waitFor();
    assert.deepEqual(permissions(), { allow: ALLOW.slice(0, -1) });
    await undoAndSave();
  });

  it('is the first quick fix, and keeps a grant and adds its guards with one tick', async () => {
    await line('git push').getByText('git push').click();
    const first = page.locator('.action-widget .monaco-list-row.action').first();
    // The editor drops the request if the diagnostics change meanwhile, as they do after a save.
    await eventually('the quick fixes', async () => {
      await page.keyboard.press('ControlOrMeta+.');
      return first.waitFor({ timeout: 10_000 }).then(
        () => true,
        () => false,
      );
    });
    assert.equal((await first.innerText()).trim(), 'Narrow…');
    await page.keyboard.press('Enter');

    await apply('Bash(git push *)');
    await toast(page, 'Narrowed 1 grant').waitFor();
    assert.deepEqual(permissions().allow, ALLOW);
    assert.ok(permissions().ask.some((rule) => rule.includes('--force')));
    assert.deepEqual(scratch.findings('diff'), []);
    await undoAndSave();
  });

  it('narrows a selection of rows in two files', async () => {
    await treeRow(page, /Bash\(git push \*\).*used 4 times/).waitFor();
    await rowsAtRest();
    await treeRow(page, 'Bash(npm *)').click();
    await rowsAtRest();
    await treeRow(page, 'Bash(kubectl *)').click({ modifiers: ['ControlOrMeta'] });
    await pressFirstAction('Bash(kubectl *)');
    await change('Bash(npm *)').waitFor();
    await change('Bash(kubectl *)').waitFor();
    assert.equal(await changes().count(), 2);

    await apply('Bash(npm *)', 'Bash(kubectl *)');
    await toast(page, 'Narrowed 2 grants').waitFor();
    assert.deepEqual(permissions(USERS).allow, []);
    assert.ok(permissions().allow.some((rule) => rule.startsWith('Bash(npm test')));
    assert.ok(!permissions().allow.includes('Bash(npm *)'));
    assert.deepEqual(scratch.findings('diff'), []);
  });

  it("makes no drift of the rules that replace a grant in the user's own file", async () => {
    scratch.write({ [USERS]: { permissions: { allow: ['Bash(git *)'] } } });
    const widened = treeRow(page, /Bash\(git \*\).*widened/);
    await widened.waitFor();
    assert.equal(scratch.run(['review']).code, 0);
    await widened.waitFor({ state: 'hidden' });
    await fromPalette(page, 'Notifications: Clear All Notifications');

    await pressFirstAction('Bash(git *)');
    await apply('Bash(git *)');
    await toast(page, 'Narrowed 1 grant').waitFor();
    assert.ok(permissions(USERS).allow.some((rule) => rule.startsWith('Bash(git push')));
    assert.deepEqual(scratch.findings('diff', '--scope', 'all'), []);
  });

  it('leaves a file alone that changed during the preview', async () => {
    await fromPalette(page, 'Notifications: Clear All Notifications');
    await pressFirstAction('Bash(terraform *)');
    await change('Bash(terraform *)').waitFor();
    scratch.write({ [CLAUDE]: { permissions: { allow: ['Bash(terraform *)'] } } });

    await apply('Bash(terraform *)');
    await toast(page, 'changed').waitFor();
    assert.deepEqual(permissions(), { allow: ['Bash(terraform *)'] });
    assert.equal(await toast(page, 'Narrowed').count(), 0);
  });
});
