// This checkout's build in code-server, for tests that press its buttons from outside.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/setup.mjs';
import { until } from '../support/until.cjs';
import { startCodeServer } from './code-server.js';
import { pickInput, pickRows } from './packaged.js';

export const eventually = (what, probe) => until(what, probe, 90_000);

const userSettingsPath = (scratch) => join(scratch.base, 'editor/User/settings.json');
export const userSettings = (scratch) =>
  JSON.parse(readFileSync(userSettingsPath(scratch), 'utf8'));

/** Opens the scratch project, or a workspace file in it, with the Audit view in sight. */
export async function openWithAuditView(scratch, settings, workspaceFile) {
  const editor = await startCodeServer(scratch, {
    settings: {
      'grantwatch.startupWarning': false,
      'workbench.editor.useModal': 'off',
      ...settings,
    },
    viewport: { width: 1400, height: 1000 },
  });
  const url = new URL(editor.address);
  const extension = `vscode-remote://${url.host}${root}`;
  if (workspaceFile) url.searchParams.set('workspace', scratch.path(workspaceFile));
  else url.searchParams.set('folder', scratch.project);
  url.searchParams.set('payload', JSON.stringify([['extensionDevelopmentPath', extension]]));
  await editor.page.goto(url.href);
  await editor.page.getByRole('tab', { name: 'Grantwatch' }).click();
  await treeRow(editor.page, /(grants?|changes?|findings?) · .*risk/).waitFor();
  return editor;
}

export const treeRow = (page, hasText) =>
  page.locator('.part.sidebar .monaco-list-row', { hasText }).first();

export const toast = (page, hasText) => page.locator('.notification-toast', { hasText });

/** Goes by the command center, which takes the focus from a webview. */
export async function fromPalette(page, title) {
  await page.locator('.command-center-center').click();
  await pickInput(page).fill(`>${title}`);
  await pickRows(page).getByText(title, { exact: true }).first().click();
}

/** code-server does not notice when the user's settings change on disk, so this types them. */
export async function changeSettings(page, scratch, values) {
  const text = JSON.stringify({ ...userSettings(scratch), ...values });
  await fromPalette(page, 'Preferences: Open User Settings (JSON)');
  await page.locator('.view-line', { hasText: 'telemetry' }).click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('Delete');
  await page.keyboard.insertText(text);
  await page.keyboard.press('ControlOrMeta+s');
  await eventually('the settings', () => readFileSync(userSettingsPath(scratch), 'utf8') === text);
  await fromPalette(page, 'View: Close Editor');
}
