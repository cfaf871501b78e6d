// What the page says of a request, with the real relay and the real hook.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { randomToken } from '../../src/approval/crypto.ts';
import { bashEvent } from '../support/gate.js';
import { buttonIn, cardOn, historyOn, pairedPage, startBrowser } from '../support/handset.js';
import { pair } from '../support/phone.js';
import { Stage } from '../support/stage.js';
import { until } from '../support/until.cjs';

describe("the phone's history", () => {
  let browser, stage, page, editor;
  const faults = [];

  const tap = (name, branch, on = page) => buttonIn(cardOn(on, branch), name).click();
  const sees = (text, on = page) => on.getByRole('main').getByText(text).first().waitFor();
  const says = (branch, label, on = page) =>
    until(`"${label}" for ${branch}`, async () => (await historyOn(on))[branch] === label, 40_000);

  before(async () => {
    browser = await startBrowser();
    stage = await new Stage().start();
    editor = stage.openEditor();
    page = await pairedPage(browser, stage.computer, faults);
  });
  afterEach(() => assert.deepEqual(faults, []));
  after(() => {
    stage.stop();
    return browser.close();
  });

  it('says what the editor did in an outage, and not what was tapped', async () => {
    const { done } = stage.hold('raced');
    await cardOn(page, 'raced').waitFor();
    await stage.killRelay();
    await tap('Deny', 'raced');
    await sees('Still trying to send your denial');
    (await editor.on('raced')).reply(true);
    assert.equal((await done).answer, 'allow');

    await stage.startRelay();
    await says('raced', 'Allowed in the editor');
    await sees('Your denial was not used');
  });

  it('goes on sending over a reload in an outage, which claims no empty queue', async () => {
    const { done } = stage.hold('reloaded');
    await cardOn(page, 'reloaded').waitFor();
    await stage.killRelay();
    await tap('Allow', 'reloaded');
    await says('reloaded', 'Sending');
    await page.reload();
    await sees('Cannot check for requests');
    assert.equal(await page.getByText('No requests').count(), 0);

    await stage.startRelay();
    assert.equal((await done).answer, 'allow');
    await says('reloaded', 'Allowed');
    await sees('No requests');
  });

  it('has a trace of a request that came and went while the page was closed', async () => {
    await page.goto('about:blank');
    await stage.run('gate', 'timeout', '4');
    await stage.hold('missed').done;
    await stage.run('gate', 'timeout', '60');
    await page.goto(stage.url);
    await says('missed', 'Timed out');
  });

  it('shares the queue and the history between tabs', async () => {
    const tab = await page.context().newPage();
    await tab.goto(stage.url);
    const held = [stage.hold('one-tab'), stage.hold('other-tab')];
    await cardOn(page, 'other-tab').waitFor();
    await tap('Allow', 'one-tab');
    // A card ignores taps for a moment once it has moved, as it does when the one above it leaves.
    await says('one-tab', 'Allowed', tab);
    await cardOn(tab, 'one-tab').waitFor({ state: 'detached' });
    await tap('Deny', 'other-tab', tab);
    await Promise.all(held.map(({ done }) => done));
    for (const each of [page, tab]) {
      await says('one-tab', 'Allowed', each);
      await says('other-tab', 'Denied', each);
      assert.equal(await each.getByRole('article').count(), 0);
    }
    await tab.close();
  });

  it('lists the changes of a widening, the worst first', async () => {
    const content = JSON.stringify({ permissions: { allow: ['Bash(make lint)', 'Bash(sudo *)'] } });
    const tool_input = { file_path: '.claude/settings.json', content };
    const event = { ...bashEvent(stage.computer, ''), tool_name: 'Write', tool_input };
    const { done } = stage.hold('', { event });
    const card = cardOn(page, 'Widens');
    assert.equal(await card.getByRole('heading').textContent(), 'Widens .claude/settings.json');
    assert.match((await card.getByRole('listitem').allTextContents()).join('\n'), /sudo.*\n.*lint/);

    const { outline, reply } = await editor.on('sudo');
    assert.equal(outline.lead, 'Widens .claude/settings.json');
    assert.match(outline.items.join('\n'), /sudo.*\n.*lint/);
    reply(false);
    await done;
  });

  it('says "Sent" while the relay withholds the receipt, and takes no other box for it', async () => {
    let isHonest = false;
    let shown = 0;
    await page.route('**/inbox?*', async (route) => {
      const response = await route.fetch().catch(() => undefined);
      const inbox = await response?.json().catch(() => undefined);
      if (!inbox) return;
      const real = inbox.notices ?? [];
      const madeUp = real.map(({ id }) => ({ id, box: randomToken() }));
      const moved = real.map(({ box }) => ({ id: randomToken(), box }));
      const notices = isHonest ? real : [...madeUp, ...moved];
      await route.fulfill({ response, json: { ...inbox, notices } }).catch(() => {});
      if (madeUp.length > 0) shown++;
    });
    await page.reload();
    const { done } = stage.hold('withheld');
    await tap('Allow', 'withheld');
    await done;
    shown = 0;
    await page.reload();
    await until('the inbox', () => shown > 0);
    await sees('No requests');
    assert.equal((await historyOn(page)).withheld, 'Sent');

    isHonest = true;
    await page.reload();
    await says('withheld', 'Allowed');
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await page.reload();
  });

  it('names another phone that answered', async () => {
    const other = await pair(stage.computer, 'Other');
    stage.hold('elsewhere');
    await other.answer(await other.next(), 'reject');
    await says('elsewhere', 'Denied on another phone');
  });

  it('claims no empty queue once the phone is offline', async () => {
    await sees('No requests');
    await page.context().setOffline(true);
    await page.getByText('Cannot check for requests').waitFor({ timeout: 15_000 });
    await page.context().setOffline(false);
    await sees('No requests');
  });

  it('does not call a request closed because the pairing ended', async () => {
    const { child, done } = stage.hold('cut-off');
    await cardOn(page, 'cut-off').waitFor();
    page.once('dialog', (dialog) => dialog.accept());
    await page.getByRole('button', { name: /Remove/ }).click();
    await says('cut-off', 'Not answered here');
    child.kill();
    await done;
  });

  it('opens the entries of 0.2.0, whose answers no computer confirmed', async () => {
    const LABELS = {
      allowed: 'Sent',
      denied: 'Sent',
      expired: 'Expired',
      gone: 'Closed elsewhere',
      unconfirmed: 'Answer not confirmed',
    };
    const entries = Object.keys(LABELS).map((outcome, at) => {
      return { id: outcome, outcome, computer: 'laptop', excerpt: outcome, at, expiresAt: at };
    });
    await page.evaluate(`new Promise((done) => {
      indexedDB.open('grantwatch', 1).onsuccess = ({ target }) => {
        const store = target.result.transaction('history', 'readwrite').objectStore('history');
        store.clear();
        for (const entry of ${JSON.stringify(entries)}) store.put(entry);
        store.transaction.oncomplete = () => done();
      };
    })`);
    await page.reload();
    await until('the entries', async () => isDeepStrictEqual(await historyOn(page), LABELS));
    await sees('has not confirmed your approval. An older Grantwatch or relay never does');
    await sees('has not confirmed your denial');
  });
});
