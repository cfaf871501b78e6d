// Takes the picture in docs/phone.md from the real page:
//   npm run build && node --import tsx scripts/phone-screenshot.mjs
import { join } from 'node:path';
import { chromium as browsers } from 'playwright-core';
import { launch } from '../test/support/phone.js';
import { Scratch } from '../test/support/scratch.js';
import { root } from './setup.mjs';
import { chromium } from './tools.mjs';

const scratch = new Scratch({ '~/name.cjs': "require('node:os').hostname = () => 'laptop';" });
scratch.env.NODE_OPTIONS = `--require ${JSON.stringify(scratch.path('~/name.cjs'))}`;
const relay = launch(scratch, ['relay', '--port=0', '--format=json']);
const browser = await browsers.launch({
  executablePath: await chromium(),
  args: ['--disable-background-networking'],
});
try {
  const { url, token } = await relay.json();
  scratch.run(['login', url, `--token=${token}`]);
  const page = await browser.newPage({
    viewport: { width: 390, height: 700 },
    deviceScaleFactor: 2,
  });
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const pairing = launch(scratch, ['pair', '--format=json']);
  await page.goto((await pairing.json()).url);
  await Promise.all([press('Pair'), pairing.done]);
  const hold = (command) =>
    launch(
      scratch,
      ['hook', 'claude'],
      JSON.stringify({ cwd: '/home/ann/shop', tool_name: 'Bash', tool_input: { command } }),
    ).done;
  await Promise.all([hold('terraform destroy'), press('Deny')]);
  const held = hold('git push --force origin main');
  await page.waitForTimeout(2000);
  const { y, height } = await page.locator('#history').boundingBox();
  await page.screenshot({
    path: join(root, 'media/phone.png'),
    clip: { x: 0, y: 0, width: 390, height: y + height + 14 },
  });
  await Promise.all([press('Deny'), held]);
} finally {
  relay.child.kill();
  await Promise.all([browser.close(), relay.done]);
}
