// The packaged extension in code-server, for tests that look at it from outside, as a user does.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { run } from '../../scripts/setup.mjs';
import { startCodeServer } from './code-server.js';

const PACKAGE = [
  'vsce',
  'package',
  '--no-dependencies',
  '--allow-missing-repository',
  '--no-rewrite-relative-links',
];

export function startPackaged(scratch, options) {
  const vsix = join(scratch.base, 'grantwatch.vsix');
  assert.ok(run('npx', [...PACKAGE, '--out', vsix], { stdio: 'ignore' }), 'vsce failed');
  return startCodeServer(scratch, { vsix, ...options });
}

export const pickRows = (page) => page.locator('.quick-input-list .monaco-list-row');
export const pickInput = (page) => page.locator('.quick-input-box input');

export async function runCommand(page, title) {
  await page.keyboard.press('F1');
  await pickInput(page).fill(`>${title}`);
  await pickRows(page).getByText(title, { exact: true }).first().click();
}
