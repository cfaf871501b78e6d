// What the histories add to the editor: the counts on rows and hovers, and the Activity page.
import assert from 'node:assert/strict';
import { claudeHistory, claudeRows, withSession } from '../support/histories.js';
import { Scratch } from '../support/scratch.js';
import {
  changeSettings,
  fromPalette,
  openWithAuditView,
  toast,
  treeRow,
  userSettings,
} from './development.js';

const CLAUDE = '.claude/settings.json';
const CONSENT = 'grantwatch.readHistories';
const DAY = 86_400_000;

const ALLOW = [
  'Bash(git *)',
  'Bash(npm *)',
  'Bash(terraform *)',
  'Bash(tox)',
  'WebFetch(domain:docs.example.com)',
];
const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;
const MARKUP = 'git push --force origin "<img src=x onerror=alert(1)>"';
const times = (amount, command) => Array.from({ length: amount }, () => command);

function withMonthOfWork(scratch) {
  for (const daysAgo of [28, 27, 24, 23, 22, 21, 17, 16, 14, 13, 10, 9, 8, 7, 6, 3, 2, 0]) {
    const amount = 3 + ((daysAgo * 7) % 11);
    const calls = [...times(2 * amount, 'git status'), ...times(amount, 'git commit -m wip')];
    withSession(scratch, [...calls, ...times(daysAgo % 3, 'git push origin main')], { daysAgo });
  }
  withSession(scratch, [...times(13, 'npm test'), 'npm publish'], { daysAgo: 3 });
  withSession(scratch, [MARKUP, `git push -f https://${TOKEN}@example.com/a.git`], { daysAgo: 9 });
  withSession(scratch, ['rm -rf ~/Documents'], { source: 'user_temporary' });
}

describe('the histories in the editor', function () {
  this.timeout(600_000);
  let scratch;
  let editor;
  let page;

  const view = () => page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const button = (name) => view().getByRole('button', { name, exact: true });
  const section = (name) => view().getByRole('region', { name });
  const allow = () => JSON.parse(scratch.read(CLAUDE)).permissions.allow;
  const showPage = () => page.locator('.tabs-container .tab', { hasText: 'Activity' }).click();

  before(async () => {
    scratch = new Scratch({ [CLAUDE]: { permissions: { allow: ALLOW } } }).commit();
    editor = await openWithAuditView(scratch, { 'workbench.colorTheme': 'Dark Modern' });
    page = editor.page;
  });

  after(() => editor?.close());

  it('asks first, and says what will come where there is no history', async () => {
    await fromPalette(page, 'Grantwatch: Show Activity');
    await page.getByRole('button', { name: 'Read Histories' }).click();
    await view().getByRole('heading', { name: 'No calls in the last 30 days' }).waitFor();
    assert.equal(userSettings(scratch)[CONSENT], 'yes');
    assert.equal(await treeRow(page, 'unused').count(), 0);
  });

  it('charts the calls, and lists the riskiest that ran unasked with their grants', async () => {
    withMonthOfWork(scratch);
    await button('Look Again').click();
    await view().getByRole('img', { name: 'Calls per day by risk' }).waitFor();
    assert.match(await view().locator('.legend').innerText(), /3 high\s+1 medium/);
    assert.match(await view().locator('main').innerText(), /by Claude Code .* from \w+ \d+ to /);

    const riskiest = section('Riskiest calls that ran without asking');
    const [, first, , last] = await riskiest.getByRole('row').allInnerTexts();
    assert.match(first, /high\s+git push[^]*Bash\(git \*\)\s+\.claude\/settings\.json:4/);
    assert.match(last, /medium\s+npm publish[^]*Bash\(npm \*\)/);
    assert.doesNotMatch(await riskiest.innerText(), /rm -rf/);
  });

  it('shows commands as masked text, under a policy that lets nothing load', async () => {
    await view().getByText(MARKUP, { exact: true }).waitFor();
    assert.equal(await view().locator('img, [src], [href]').count(), 0);
    assert.ok(!(await view().locator('html').innerHTML()).includes(TOKEN));

    const policy = await view().locator('meta[http-equiv]').getAttribute('content');
    assert.match(policy, /^default-src 'none'/);
    assert.doesNotMatch(policy, /unsafe|http|\*/);
  });

  it('follows the theme, and gives each risk a fill of its own kind', async () => {
    const styleOf = (selector, property) =>
      view()
        .locator(selector)
        .first()
        .evaluate((node, name) => globalThis.getComputedStyle(node)[name], property);
    const themes = {
      'Light Modern': 'vscode-light',
      'Default High Contrast': 'vscode-high-contrast',
      'Dark Modern': 'vscode-dark',
    };

    const colours = new Set();
    for (const [theme, kind] of Object.entries(themes)) {
      await changeSettings(page, scratch, { 'workbench.colorTheme': theme });
      await view().locator(`body.${kind}`).waitFor();
      colours.add(await styleOf('h1', 'color'));
    }
    assert.equal(colours.size, 3);
    assert.match(await styleOf('rect.high', 'fill'), /^rgb/);
    assert.match(await styleOf('rect.medium', 'fill'), /stripes/);
    assert.match(await styleOf('rect.low', 'fill'), /dots/);
  });

  it('says on rows and hovers how much a grant was used', async () => {
    const weekday = new Date(Date.now() - 3 * DAY).toLocaleDateString('en', { weekday: 'long' });
    const used = `used 14 times, last on ${weekday}`;
    assert.match(await treeRow(page, used).innerText(), /^Bash\(npm \*\)/);
    assert.match(await treeRow(page, 'unused in 28 days').innerText(), /^Bash\(terraform \*\)/);

    await button('Open Bash(npm *)').click();
    await page.locator('.view-line', { hasText: 'Bash(npm *)' }).waitFor();
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.press('ArrowRight');
    await fromPalette(page, 'Show or Focus Hover');
    await page.locator('.monaco-hover', { hasText: used }).waitFor();
    await page.keyboard.press('Escape');
  });

  it('counts a rule as it is typed from the calls that it has, and reads on Scan Now', async () => {
    withSession(scratch, ['npm test'], { daysAgo: 0 });
    await page.locator('.view-line', { hasText: 'Bash(git *)' }).click();
    await page.keyboard.press('End');
    await page.keyboard.insertText(' "Bash(npm pub*)",');
    await treeRow(page, /Bash\(npm pub\*\).*used once/).waitFor();
    assert.equal(await treeRow(page, 'used 14 times').count(), 1);

    await fromPalette(page, 'File: Revert File');
    await fromPalette(page, 'Grantwatch: Scan Now');
    await treeRow(page, 'used 15 times, last time today').waitFor();
  });

  it('revokes an unused grant by keyboard', async () => {
    await showPage();
    await button('Narrow… Bash(terraform *)').focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.getByText('Grantwatch removed 1 grant.').waitFor();
    assert.ok(!allow().includes('Bash(terraform *)'));

    await section('Unused grants').getByText('Bash(tox)').waitFor();
    await view().getByText('Bash(terraform *)').waitFor({ state: 'detached' });
  });

  it('narrows the grant behind a call', async () => {
    await button('Narrow… Bash(npm *)').click();
    const preview = page.locator('.bulk-edit-panel');
    await preview.locator('input[type=checkbox]').first().check();
    await preview.getByRole('button', { name: 'Apply' }).click();
    await toast(page, 'Narrowed 1 grant').waitFor();
    assert.ok(!allow().includes('Bash(npm *)'));

    await showPage();
    await view()
      .getByRole('row', { name: /npm publish.*today it would ask/ })
      .waitFor();
  });

  it('names what it could not read, and then calls no grant unused', async () => {
    const rows = claudeRows(scratch.project, 'git status');
    scratch.write({ [claudeHistory(scratch.project)]: `${rows}{"type":"tool_use",\n${rows}` });
    await button('Refresh').click();
    assert.match(await section('What could not be read').innerText(), /\.jsonl:3 has 1 line/);
    assert.doesNotMatch(await section('Unused grants').innerText(), /Bash\(tox\)/);
  });

  it('forgets the calls when consent is taken back', async () => {
    await treeRow(page, 'used').waitFor();
    await changeSettings(page, scratch, { [CONSENT]: 'no' });
    await view().getByRole('heading', { name: 'Histories are not read' }).waitFor();
    await treeRow(page, 'used').waitFor({ state: 'detached' });

    await button('Read Histories').click();
    await view().getByRole('img', { name: 'Calls per day by risk' }).waitFor();
  });
});
