// The quick picks and the refactor preview can be answered only from outside.
import assert from 'node:assert/strict';
import { existsSync, statSync } from 'node:fs';
import { Scratch } from '../support/scratch.js';
import { eventually, fromPalette, openWithAuditView, toast, treeRow } from './development.js';
import { pickRows } from './packaged.js';

const CLAUDE = '.claude/settings.json';
const CONFIG = '.grantwatch/config.json';
const CODEX = '.codex/rules/team.rules';

describe('protections in the editor', function () {
  this.timeout(600_000);
  let scratch;
  let editor;
  let page;
  let original;

  const preview = () => page.locator('.bulk-edit-panel');
  const changes = () => preview().locator('.monaco-list-row:has(.textedit)');
  const press = (name) => preview().getByRole('button', { name, exact: true }).click();
  const line = (hasText) => page.locator('.editor-instance .view-line', { hasText });
  const pick = (hasText) => pickRows(page).filter({ hasText }).first().click();
  const clearToasts = () => fromPalette(page, 'Notifications: Clear All Notifications');
  const failures = () =>
    scratch
      .json('scan')
      .findings.filter((each) => each.rule === 'expectation-failed' && each.risk !== 'safe');

  async function choose(place, names, decision) {
    await fromPalette(page, 'Grantwatch: Protect…');
    await pick(place);
    for (const name of names) await pick(name);
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await pick(decision);
    await changes().first().waitFor();
  }

  async function applyAll() {
    await changes().first().waitFor();
    await preview().locator('input[type=checkbox]').first().check();
    await press('Apply');
    await toast(page, 'Wrote').waitFor();
  }

  /** The tree loses a click that comes as it is redrawn. */
  async function rowOfHistory(text) {
    const history = treeRow(page, /^history/);
    await eventually(`the row ${text}`, async () => {
      if ((await history.getAttribute('aria-expanded')) === 'false') await history.click();
      return treeRow(page, text)
        .waitFor({ timeout: 5000 })
        .then(
          () => true,
          () => false,
        );
    });
    return treeRow(page, text);
  }

  before(async () => {
    scratch = new Scratch({
      [CLAUDE]: { permissions: { allow: ['Bash(git *)', 'Bash(npm *)'] } },
      [CODEX]: 'prefix_rule(pattern = ["git"], decision = "allow")\n',
    }).commit();
    original = scratch.read(CLAUDE);
    editor = await openWithAuditView(scratch);
    page = editor.page;
  });

  after(() => editor?.close());

  it('has no section until one is recorded, and writes nothing if discarded', async () => {
    await choose('In this project', ['history'], 'Ask');
    assert.match(await preview().innerText(), /config.json records history/);
    assert.match(await preview().innerText(), /settings.json gains \d+ guards for history/);
    await press('Discard');
    await toast(page, 'Nothing was changed').waitFor();
    assert.equal(scratch.git('status', '--porcelain'), '');
    assert.equal(await treeRow(page, 'Protections').count(), 0);
  });

  it('writes with one tick what the command line would, and shows the table', async () => {
    await choose('In this project', ['history', 'publishing'], 'Ask');
    await applyAll();
    assert.deepEqual(JSON.parse(scratch.read(CONFIG)).protections, ['history', 'publishing']);
    assert.deepEqual(scratch.json('protect', '--dry-run').files, []);

    await treeRow(page, /^history.*needs the gate in/).waitFor();
    await rowOfHistory(/Codex.*gate, not installed · git /);
  });

  it('says when the gate is installed', async () => {
    scratch.run(['gate', 'install', '--agent=claude', '--agent=codex']);
    await treeRow(page, /Codex.*gate, not live/).waitFor();
    await treeRow(page, /Claude Code.*(gate, installed|own rules)/).waitFor();
  });

  it('shows a protection that Undo broke, and a quick fix applies it again', async () => {
    await clearToasts();
    await page.locator('.tab', { hasText: 'settings.json' }).first().click();
    await line('"permissions"').click();
    await page.keyboard.press('ControlOrMeta+z');
    await page.keyboard.press('ControlOrMeta+s');
    await eventually('the old text', () => scratch.read(CLAUDE) === original);
    await treeRow(page, /Protections.*2 of 2 not holding/).waitFor();

    await (await rowOfHistory(/Claude Code.*does not hold · git push/)).click();
    const first = page.locator('.action-widget .monaco-list-row.action').first();
    // The editor drops the request if the diagnostics change meanwhile.
    await eventually('the quick fixes', async () => {
      await line('"history"').getByText('history').click();
      await page.keyboard.press('ControlOrMeta+.');
      return first.waitFor({ timeout: 10_000 }).then(
        () => true,
        () => false,
      );
    });
    assert.match(await first.innerText(), /Protect history.* again…/);
    await page.keyboard.press('Enter');
    await applyAll();
    assert.deepEqual(failures(), []);
    await treeRow(page, /Protections.*needs? the gate/).waitFor();
  });

  it("refuses in the user's own files, and Undo takes a new file away", async () => {
    await clearToasts();
    await choose('In all my projects', ['databases'], 'Refuse');
    await changes()
      .filter({ hasText: 'records databases (refused)' })
      .locator('input[type=checkbox]')
      .check();
    await press('Apply');
    await treeRow(page, /databases.*yours · refused/).waitFor();
    assert.ok(!existsSync(scratch.path(`~/${CLAUDE}`)));
    if (process.platform !== 'win32') {
      assert.equal(statSync(scratch.path(`~/${CONFIG}`)).mode & 0o77, 0);
    }

    await line('databases').click();
    await page.keyboard.press('ControlOrMeta+z');
    await eventually('the file to go', () => !existsSync(scratch.path(`~/${CONFIG}`)));
    await treeRow(page, 'databases').waitFor({ state: 'hidden' });
  });
});
