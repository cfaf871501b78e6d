// Takes the pictures of the README and the walkthrough in the real editor, from a made-up project:
// npm run package && node scripts/screenshot.mjs
import { join } from 'node:path';
import { startCodeServer } from '../test/editor/code-server.js';
import { fromPalette, treeRow } from '../test/editor/development.js';
import { withSession } from '../test/support/histories.js';
import { Scratch } from '../test/support/scratch.js';
import { root } from './setup.mjs';

const claude = (npm) => ({
  permissions: {
    allow: [
      'Bash(git status)',
      'Bash(git diff *)',
      npm,
      'Bash(python3 *)',
      'Bash(git push *)',
      'Bash(curl *)',
      'Bash(gh pr merge *)',
      'WebFetch(domain:nodejs.org)',
    ],
    deny: ['Read(./.env)'],
  },
});
const scratch = new Scratch({
  'package.json': { scripts: { build: 'tsc', test: 'mocha' } },
  '.claude/settings.json': claude('Bash(npm test *)'),
})
  .commit()
  .write({ '.claude/settings.json': claude('Bash(npm *)') });

const DAILY = ['git status', 'npm test', 'npm run build', 'git push'];
for (let daysAgo = 1; daysAgo <= 20; daysAgo++) withSession(scratch, DAILY, { daysAgo });
withSession(scratch, ['npm publish'], { daysAgo: 4 });

const { page, address, close } = await startCodeServer(scratch, {
  vsix: join(root, 'grantwatch.vsix'),
  settings: {
    'workbench.colorTheme': 'Default Dark Modern',
    'editor.minimap.enabled': false,
    'breadcrumbs.enabled': false,
  },
  viewport: { width: 1180, height: 560 },
});

async function widenSideBar(to) {
  const { x, width } = await page.locator('.part.sidebar').boundingBox();
  await page.mouse.move(x + width, 400);
  await page.mouse.down();
  await page.mouse.move(to, 400);
  await page.mouse.up();
}

async function take(name, part = page) {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(2000);
  await part.screenshot({ path: join(root, 'media', name) });
}

try {
  await page.goto(`${address}?folder=${encodeURIComponent(scratch.project)}`);
  await page.getByRole('button', { name: 'Review in Panel' }).click();
  await widenSideBar(700);
  await treeRow(page, 'Bash(npm test *)').click();
  await page.locator('.squiggly-error').first().waitFor();
  await take('audit.png');

  await treeRow(page, 'Make It Safe…').click();
  await page.getByRole('button', { name: 'Read Histories' }).click();
  const preview = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  await preview.getByText('The price in prompts').waitFor();
  await fromPalette(page, 'View: Toggle Primary Side Bar Visibility');
  await page.setViewportSize({ width: 900, height: 800 });
  await take('make-safe.png', page.locator('.part.editor'));
} finally {
  await close();
}
