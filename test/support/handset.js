// The page in a phone-sized Chromium, as a person uses it.
import assert from 'node:assert/strict';
import { chromium as browsers } from 'playwright-core';
import { chromium } from '../../scripts/tools.mjs';
import { launch } from './phone.js';

export const startBrowser = async () =>
  browsers.launch({ executablePath: await chromium(), args: ['--disable-background-networking'] });

export const cardOn = (page, text) => page.getByRole('article').filter({ hasText: text });
export const buttonIn = (place, name) => place.getByRole('button', { name, exact: true });

/** The history's labels, by the last word of each command. */
export async function historyOn(page) {
  const rows = await page
    .locator('#entries li')
    .evaluateAll((all) =>
      all.map((row) => ['.excerpt', '.outcome'].map((part) => row.querySelector(part).textContent)),
    );
  const byWord = Object.fromEntries(rows.map(([text, label]) => [text.split(' ').at(-1), label]));
  assert.equal(Object.keys(byWord).length, rows.length, `a call has two rows: ${rows}`);
  return byWord;
}

/** Returns once the page can load with the relay down. Its errors collect in `faults`. */
export async function pairedPage(browser, computer, faults) {
  const context = await browser.newContext({ viewport: { width: 390, height: 844 } });
  context.setDefaultTimeout(30_000);
  context.on('weberror', (fault) => faults.push(fault.error().message));
  const page = await context.newPage();

  const pairing = launch(computer, ['pair', '--format=json']);
  await page.goto((await pairing.json()).url);
  await buttonIn(page, 'Pair').click();
  assert.equal((await pairing.done).code, 0);
  await page.getByText('No requests').waitFor();
  await page.evaluate('navigator.serviceWorker.ready.then(() => {})');
  return page;
}
