// The groups that lead the Audit view, pressed from outside.
import assert from 'node:assert/strict';
import { Scratch } from '../support/scratch.js';
import { openWithAuditView, treeRow } from './development.js';

const CLAUDE = '.claude/settings.json';
const RUNNERS = ['bash', 'node', 'python3', 'ruby', 'perl', 'php', 'npx'];
const ALLOW = [...RUNNERS.map((program) => `Bash(${program} *)`), 'Bash(git push *)'];
const allowing = (allow) => ({ [CLAUDE]: { permissions: { allow } } });

describe('what is at stake, in the Audit view', function () {
  this.timeout(300_000);
  let scratch;
  let editor;
  let page;

  const history = () => treeRow(page, 'Can overwrite git history');

  before(async () => {
    scratch = new Scratch(allowing(ALLOW)).commit();
    editor = await openWithAuditView(scratch, { 'grantwatch.readHistories': 'no' });
    page = editor.page;
  });

  after(() => editor?.close());

  it('counts each group, and gives each grant its reason', async () => {
    await treeRow(page, /Can run any code.*7 grants · high risk/).waitFor();
    await treeRow(page, '2 more').waitFor();
    await treeRow(page, /Bash\(git push \*\).*overwrites history on the remote/).waitFor();
  });

  it('gives the count as a badge too, which a narrow view does not cut off', async () => {
    const label = treeRow(page, 'Can run any code').locator('.monaco-icon-label');
    await label.and(page.locator('[class*="-itemBadge-"]')).waitFor();
    const badge = await label.evaluate(
      (element) => element.ownerDocument.defaultView.getComputedStyle(element, '::after').content,
    );
    assert.equal(badge, '"7"');
  });

  it('narrows a whole group from the row of its fix', async () => {
    await treeRow(page, 'Narrow 7 grants…').click();
    const preview = page.locator('.bulk-edit-panel');
    const changes = preview.locator('.monaco-list-row:has(.textedit)');
    await changes.first().waitFor();
    assert.equal(await changes.count(), RUNNERS.length);
    await preview.getByRole('button', { name: 'Discard', exact: true }).click();
  });

  it('keeps a group folded that goes and comes back', async () => {
    await history().click();
    await treeRow(page, 'Bash(git push *)').waitFor({ state: 'detached' });
    scratch.write(allowing(ALLOW.slice(0, -1)));
    await history().waitFor({ state: 'detached' });
    scratch.write(allowing(ALLOW));
    assert.equal(await history().getAttribute('aria-expanded'), 'false');
  });

  it('offers Make It Safe in its first row, until there is nothing to narrow', async () => {
    const first = page.locator('.part.sidebar .monaco-list-row[data-index="0"]');
    assert.match(await first.innerText(), /^Make It Safe….*8 grants/s);
    await first.click();
    await page.getByRole('tab', { name: 'Make It Safe' }).waitFor();

    scratch.write(allowing(['Bash(git status)']));
    await treeRow(page, 'Make It Safe…').waitFor({ state: 'detached' });
  });
});
