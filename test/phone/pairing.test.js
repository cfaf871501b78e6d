// Pairing on the page, in a phone-sized Chromium, with the real relay and the real commands.
import assert from 'node:assert/strict';
import { chromium as browsers } from 'playwright-core';
import { chromium } from '../../scripts/tools.mjs';
import { startRelay } from '../relay/support.js';
import { hook, launch } from '../support/phone.js';
import { asReleased, relayFront } from '../support/relay-front.js';
import { Scratch } from '../support/scratch.js';

describe('pairing on the phone page', () => {
  let browser, context, page, relay, front, user, laptop, faults;

  const button = (name, on = page) => on.getByRole('button', { name, exact: true });
  const text = (words, on = page) => on.getByRole('main').getByText(words).first();
  const sees = (words, on) => text(words, on).waitFor();
  const rows = (on = page) => on.getByRole('region', { name: 'Computers' }).getByRole('listitem');
  const phonesOf = async (computer) =>
    JSON.parse((await launch(computer, ['phones', '--format=json']).done).stdout).phones;

  async function newComputer() {
    const computer = new Scratch({ '~/name.cjs': "require('node:os').hostname = () => 'laptop';" });
    computer.env.NODE_OPTIONS = `--require ${JSON.stringify(computer.path('~/name.cjs'))}`;
    await launch(computer, ['login', front.url, `--token=${user.token}`]).done;
    return computer;
  }

  async function showCode(computer) {
    const pairing = launch(computer, ['pair', '--format=json']);
    return { ...pairing, link: (await pairing.json()).url };
  }

  async function scan(link, on = page) {
    await on.goto(link);
    await button('Pair', on).click();
  }

  async function pair(computer = laptop, on = page) {
    const { link, done } = await showCode(computer);
    await scan(link, on);
    assert.equal((await done).code, 0);
  }

  async function allowsOnce() {
    const result = hook(laptop, 'git push --force');
    await button('Allow').click({ trial: true });
    assert.equal(await page.getByRole('article').count(), 1);
    await button('Allow').click();
    assert.equal((await result).answer, 'allow');
  }

  before(async () => {
    relay = await startRelay();
    front = await relayFront(relay.listening);
    browser = await browsers.launch({
      executablePath: await chromium(),
      args: ['--disable-background-networking'],
    });
  });

  beforeEach(async () => {
    front.answer = () => undefined;
    user = relay.addUser();
    laptop = await newComputer();
    context = await browser.newContext({ viewport: { width: 390, height: 844 } });
    faults = [];
    context.on('weberror', (fault) => faults.push(fault.error().message));
    context.on('dialog', (dialog) => dialog.accept());
    page = await context.newPage();
  });

  afterEach(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });

  after(async () => {
    await browser.close();
    front.close();
    await relay.stop();
  });

  it('never says "Paired" for the code of a killed command', async () => {
    const { child, link, done } = await showCode(laptop);
    child.kill('SIGKILL');
    await done;
    await page.clock.install();
    await scan(link);
    await sees('Waiting for laptop to confirm');
    await page.clock.fastForward(10_000);
    await sees('laptop has not confirmed this pairing');
    assert.equal(await page.getByText(/Paired|Connected/).count(), 0);

    assert.deepEqual(await phonesOf(laptop), []);
    await sees('ended before it was confirmed');
  });

  it('replaces an earlier pairing in every tab, but not that of a namesake', async () => {
    const namesake = await newComputer();
    await pair(namesake);
    await pair();
    await sees('Paired with laptop');
    const [earlier] = await phonesOf(laptop);

    const tab = await context.newPage();
    await pair(laptop, tab);
    const kept = [...(await phonesOf(namesake)), ...(await phonesOf(laptop))];
    assert.equal(kept.length, 2);
    for (const each of [tab, page]) {
      const row = ({ keyId }) =>
        rows(each).filter({ hasText: `${keyId.slice(0, 4)} ${keyId.slice(4, 8)}` });
      await row(earlier).waitFor({ state: 'detached' });
      for (const phone of kept) await row(phone).getByText('Connected').waitFor();
    }
    await allowsOnce();

    await button('Remove laptop', tab).first().click();
    await rows().nth(1).waitFor({ state: 'detached' });
    assert.deepEqual(await phonesOf(namesake), []);
  });

  it('shows a removal as pending while the relay is down, and finishes it later', async () => {
    await pair();
    front.answer = ({ url }) => (url.startsWith('/v1/') ? [502, 'Bad Gateway'] : undefined);
    await button('Remove laptop').click();
    await sees('laptop does not know yet');
    await page.reload();
    await sees('Removal pending');

    front.answer = () => undefined;
    await sees('Answer your agents from here');
    assert.deepEqual(await phonesOf(laptop), []);
  });

  it('says what it cannot know with a relay of 0.2.0, until a request proves it', async () => {
    front.answer = asReleased;
    await pair();
    await sees('too old to confirm a pairing');
    await allowsOnce();
    await rows().getByText('Connected').waitFor();
  });

  it('shows one card where a computer of 0.2.0 keeps both pairings', async () => {
    const path = '~/.grantwatch/phone.json';
    await pair();
    const first = JSON.parse(laptop.read(path));
    laptop.write({ [path]: { ...first, phones: [] } });
    await pair();
    const phones = [...first.phones, ...JSON.parse(laptop.read(path)).phones];
    laptop.write({ [path]: { ...first, phones } });
    await allowsOnce();
  });

  it("says that the computer's user is removed, and recovers if that passes", async () => {
    await pair();
    await sees('Paired with laptop');
    relay.scratch.run(['relay', 'remove-user', user.id]);
    await page.reload();
    await sees('the relay no longer serves it');

    relay.scratch.write({ [`~/.grantwatch/relay/users/${user.id}`]: '' });
    await page.evaluate(() => globalThis.dispatchEvent(new Event('online')));
    await rows().getByText('Connected').waitFor();
  });
});
