// Takes the README's picture in the real editor: npm run package && node scripts/screenshot.mjs
import { join } from 'node:path';
import { startCodeServer } from '../test/editor/code-server.js';
import { Scratch } from '../test/support/scratch.js';
import { root } from './setup.mjs';

const claude = (...allow) => ({
  permissions: {
    allow: ['Bash(git status)', 'Bash(git diff *)', ...allow, 'WebFetch(domain:nodejs.org)'],
    deny: ['Read(./.env)'],
  },
});
const scratch = new Scratch({
  '.claude/settings.json': claude('Bash(npm test *)'),
  '.vscode/settings.json': {
    'chat.tools.terminal.autoApprove': { 'make test': true, 'git push': true },
  },
  '.mcp.json': {
    mcpServers: { browser: { command: 'npx', args: ['-y', '@example/browser-mcp@latest'] } },
  },
  '~/.codex/config.toml': 'sandbox_mode = "danger-full-access"\n',
  '~/.claude/settings.json': { permissions: { allow: ['Bash(python3 *)', 'Bash(ls *)'] } },
})
  .commit()
  .write({ '.claude/settings.json': claude('Bash(npm *)') });

const settings = {
  'workbench.colorTheme': 'Default Dark Modern',
  'editor.minimap.enabled': false,
  'breadcrumbs.enabled': false,
};
const { page, address, close } = await startCodeServer(scratch, {
  vsix: join(root, 'grantwatch.vsix'),
  settings,
  viewport: { width: 1280, height: 520 },
});
try {
  await page.goto(`${address}?folder=${encodeURIComponent(scratch.project)}`);
  await page.getByRole('button', { name: 'Review in Panel' }).click();
  const sash = await page.locator('.part.sidebar').boundingBox();
  await page.mouse.move(sash.x + sash.width, 400);
  await page.mouse.down();
  await page.mouse.move(520, 400);
  await page.mouse.up();
  await page.locator('.part.sidebar .monaco-list-row', { hasText: 'Bash(npm test *)' }).click();
  await page.locator('.view-line', { hasText: 'Bash(npm' }).hover({ position: { x: 110, y: 8 } });
  await page.locator('.monaco-hover:visible').first().waitFor();
  await page.waitForTimeout(1500);
  await page.screenshot({ path: join(root, 'media/audit.png') });
} finally {
  await close();
}
