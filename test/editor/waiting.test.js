// Held calls as a person meets them. Each is judged by the real hook, and none is run.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { BINARY, Scratch } from '../support/scratch.js';
import { eventually, fromPalette, openWithAuditView, toast } from './development.js';

const PUSH = 'git push --force';

describe('waiting calls in the editor', function () {
  this.timeout(600_000);
  let scratch, editor, page;
  const hooks = [];

  const status = (hasText) => page.locator('.statusbar-item[id$=".waiting"]', { hasText });
  const view = () => page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const card = (hasText) => view().locator('article', { hasText });
  const button = (place, name) => place.getByRole('button', { name, exact: true });
  const badge = () => page.getByRole('tab', { name: /Grantwatch/ }).locator('.badge-content');
  const gone = (locator) => locator.waitFor({ state: 'hidden' });

  function hold(command) {
    const child = spawn(process.execPath, [BINARY, 'hook', 'codex'], { env: scratch.env });
    const event = { cwd: scratch.project, tool_name: 'Bash', tool_input: { command } };
    child.stdin.end(JSON.stringify(event));
    hooks.push(child);
    return { child, output: child.stdout.toArray().then((chunks) => chunks.join('')) };
  }

  before(async () => {
    scratch = new Scratch({
      '.codex/config.toml': '',
      '.claude/settings.json': { permissions: { allow: ['Bash(npm *)'] } },
    }).commit();
    scratch.run(['gate', 'install']);
    scratch.run(['gate', 'timeout', '600']);
    editor = await openWithAuditView(scratch);
    page = editor.page;
    await page.locator('.statusbar-item', { hasText: 'Gate:' }).waitFor();
  });

  afterEach(async () => {
    for (const child of hooks.splice(0)) child.kill();
    await gone(status());
  });

  after(() => editor?.close());

  it('takes no closed toast or twin for an answer, and answers each twin by itself', async () => {
    const first = hold(PUSH);
    const question = toast(page, `Codex wants to run: ${PUSH}`);
    await button(question, 'Allow').waitFor();
    assert.doesNotMatch(await question.innerText(), /gate trust/);
    await status(/Codex waits: git push --force · \d+:\d\d left/).waitFor();

    const second = hold(PUSH);
    await status('2 calls wait').waitFor();
    await fromPalette(page, 'Notifications: Clear All Notifications');
    await button(card(PUSH).first(), 'Deny').click();
    assert.match(await first.output, /A person refused/);
    assert.equal(second.child.exitCode, null);

    await eventually('the first card to go', async () => (await card(PUSH).count()) === 1);
    await button(card(PUSH), 'Allow').click();
    assert.equal(await second.output, '');
    await status(`Allowed: ${PUSH}`).waitFor();
  });

  it('ignores a click on a card that has just moved into the place of another', async () => {
    const first = hold(`${PUSH} origin one`);
    await card('origin one').waitFor();
    const second = hold(`${PUSH} origin two`);
    await button(card('origin two'), 'Allow').click({ trial: true });

    await card('origin two').evaluate((moving) => {
      const allow = moving.querySelector('[data-action=allow]');
      const observer = new globalThis.MutationObserver(() => allow.click());
      observer.observe(moving.parentElement, { childList: true });
    });
    first.child.kill();
    await gone(card('origin one'));
    await button(card('origin two'), 'Deny').click();
    assert.match(await second.output, /A person refused/);
  });

  it('offers Allow for a long call only below its whole text', async () => {
    const lines = ['echo "[a](command:x) <b>$(bug)</b>\u202e"', PUSH];
    const { child } = hold(lines.join('\n'));
    const question = toast(page, 'Codex waits for your answer');
    await button(question, 'Show').waitFor();
    assert.deepEqual(await question.locator('.monaco-button').allInnerTexts(), ['Show', 'Deny']);
    assert.equal(await question.locator('.notification-list-item-message a').count(), 0);

    await button(question, 'Show').click();
    await button(card(PUSH), 'Open in a Tab').click();
    assert.deepEqual(await card(PUSH).locator('.text div').allTextContents(), [
      lines[0].replace('\u202e', '\\u{202e}'),
      PUSH,
    ]);
    const tab = page.locator('.tabs-container .tab', { hasText: 'Call of Codex' });
    await tab.waitFor();
    child.kill();
    await gone(tab);
  });

  it('says that a call is settled when its old notification is pressed', async () => {
    const { child } = hold(PUSH);
    await toast(page, PUSH).waitFor();
    child.kill();
    await gone(toast(page, PUSH));
    await fromPalette(page, 'Notifications: Show Notifications');
    const entry = page.locator('.notifications-center .monaco-list-row', { hasText: PUSH });
    await button(entry.first(), 'Allow').click();
    await page.getByText(`already settled. No longer waiting: ${PUSH}`).first().waitFor();
    await fromPalette(page, 'Notifications: Clear All Notifications');
  });

  it('stays in sight under Do Not Disturb with the view closed', async () => {
    await fromPalette(page, 'Notifications: Toggle Do Not Disturb Mode');
    await page.getByRole('tab', { name: /Explorer/ }).click();
    const problems = Number(await badge().innerText());
    const { output } = hold(PUSH);
    await status('Codex waits').waitFor();
    await badge()
      .getByText(String(problems + 1))
      .waitFor();

    await status('Codex waits').hover();
    await page.locator('.monaco-hover').getByRole('link', { name: 'Allow' }).click();
    assert.equal(await output, '');
    await badge().getByText(String(problems)).waitFor();
  });
});
