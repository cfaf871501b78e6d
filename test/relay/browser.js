// The page in a phone-sized Chromium, and a computer that signs in to the same relay.
import assert from 'node:assert/strict';
import { chromium as browsers } from 'playwright-core';
import { chromium } from '../../scripts/tools.mjs';
import { BINARY, Scratch } from '../support/scratch.js';
import { launch } from './support.js';

export async function openPhone() {
  const browser = await browsers.launch({
    executablePath: await chromium(),
    args: ['--disable-background-networking'],
  });
  const context = await browser.newContext({ viewport: { width: 390, height: 844 } });
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  const press = (name) => page.getByRole('button', { name, exact: true }).click();

  return {
    context,
    page,
    press,
    sees: (text) => page.getByRole('main').getByText(text).first().waitFor(),
    async pairWith(computer) {
      const { link, closed } = await computer.startPairing();
      await page.goto(link);
      await press('Pair');
      assert.equal(await closed, 0);
    },
    close: () => browser.close(),
  };
}

export function signIn(url, token) {
  const scratch = new Scratch().commit();
  assert.equal(scratch.run(['login', url, '--token', token]).code, 0);
  const start = (args, ready) =>
    launch(process.execPath, [BINARY, ...args], { cwd: scratch.project, env: scratch.env }, ready);

  return {
    scratch,
    async startPairing() {
      const pairing = await start(['pair', '--format', 'json'], /\n/);
      return Object.assign(pairing, { link: JSON.parse(pairing.stdout.split('\n')[0]).url });
    },
    /** The hook's decision on a call that needs a person. */
    async forcePush() {
      const hook = await start(['hook', 'claude'], /^/);
      const call = {
        session_id: 'test',
        cwd: scratch.project,
        permission_mode: 'default',
        hook_event_name: 'PreToolUse',
        tool_name: 'Bash',
        tool_input: { command: 'git push --force origin main' },
      };
      hook.child.stdin.end(JSON.stringify(call));
      await hook.closed;
      return hook.stdout && JSON.parse(hook.stdout).hookSpecificOutput.permissionDecision;
    },
  };
}
