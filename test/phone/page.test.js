// The page in a phone-sized Chromium, with the real relay and the real hook.
/* global document */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, dirname, extname, join } from 'node:path';
import { chromium as browsers } from 'playwright-core';
import { chromium } from '../../scripts/tools.mjs';
import { BINARY, Scratch } from '../support/scratch.js';
import { until } from '../support/until.cjs';

const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

describe('the phone page', () => {
  let browser, context, page, relay, relayHome, url, token, laptop, faults;
  const running = new Set();

  function launch(scratch, args, input = '') {
    const child = spawn(process.execPath, [BINARY, ...args], {
      cwd: scratch.project,
      env: scratch.env,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    let stdout = '';
    child.stdout.on('data', (chunk) => (stdout += chunk));
    child.stdin.end(input);
    const done = once(child, 'close').then(([code]) => ({ code, stdout }));
    const started = {
      done,
      kill: () => {
        child.kill('SIGKILL');
        return done;
      },
      firstLine: () =>
        until(
          `a line from ${args[0]}`,
          () => stdout.includes('\n') && JSON.parse(stdout.split('\n')[0]),
        ),
    };
    running.add(started);
    return started;
  }

  const startRelay = (port) =>
    (relay = launch(relayHome, [
      'relay',
      '--port',
      port,
      '--data',
      join(relayHome.base, 'relay'),
      '--format',
      'json',
    ])).firstLine();
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const card = (text) => page.getByRole('article').filter({ hasText: text });
  const region = (name) => page.getByRole('region', { name });
  const sees = (text, within = page.getByRole('main')) => within.getByText(text).first().waitFor();
  const outcomes = () => page.locator('.outcome').allTextContents();

  function computerNamed(name) {
    const scratch = new Scratch({
      '~/name.cjs': `require('node:os').hostname = () => '${name}';`,
    }).commit();
    scratch.env.NODE_OPTIONS = `--require ${JSON.stringify(scratch.path('~/name.cjs'))}`;
    assert.equal(scratch.run(['login', url, '--token', token]).code, 0);
    return scratch;
  }

  async function pair(computer, { open = (link) => page.goto(link), flags = [] } = {}) {
    const pairing = launch(computer, ['pair', '--format', 'json', ...flags]);
    const link = (await pairing.firstLine()).url;
    await open(link);
    await button('Pair').click();
    assert.equal((await pairing.done).code, 0);
    await button('Pair').waitFor({ state: 'hidden' });
    return link;
  }

  async function ask(command, computer = laptop) {
    const call = {
      session_id: 'test',
      cwd: computer.project,
      permission_mode: 'default',
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command },
    };
    const { stdout } = await launch(computer, ['hook', 'claude'], JSON.stringify(call)).done;
    return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  }

  const push = (branch, computer) => ask(`git push --force origin ${branch}`, computer);

  async function allows(branch, computer) {
    const decision = push(branch, computer);
    await button('Allow', card(branch)).click();
    assert.equal(await decision, 'allow');
    await card(branch).waitFor({ state: 'detached' });
  }

  /** Lets `change` rewrite each inbox on its way to the page, as a relay could. */
  const rewriteInbox = (change) =>
    page.route('**/inbox?*', async (route) => {
      const response = await route.fetch().catch(() => undefined);
      const inbox = await response?.json().catch(() => undefined);
      if (inbox) {
        await route.fulfill({ response, json: { ...inbox, requests: change(inbox.requests) } });
      }
    });

  before(async () => {
    browser = await browsers.launch({
      executablePath: await chromium(),
      args: ['--disable-background-networking'],
    });
  });

  beforeEach(async () => {
    relayHome = new Scratch({}, { git: false });
    ({ url, token } = await startRelay('0'));
    laptop = computerNamed('laptop');
    context = await browser.newContext({ viewport: { width: 390, height: 844 } });
    context.setDefaultTimeout(20_000);
    page = await context.newPage();
    faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) =>
        message.text().includes('Content Security Policy') && faults.push(message.text()),
    );
  });

  afterEach(async () => {
    await context?.close();
    await Promise.all([...running].map(({ kill }) => kill()));
    running.clear();
    assert.deepEqual(faults, []);
  });

  after(() => browser.close());

  it('pairs, clears the address bar, shows the fingerprint that the computer has, and allows', async () => {
    await pair(laptop);
    assert.equal(page.url(), `${url}/`);
    const shown = await region('Computers').locator('code').textContent();
    assert.equal(shown.replaceAll(' ', ''), laptop.json('phones').phones[0].keyId.slice(0, 16));
    await allows('one');
  });

  it('shows who asks and why, and denies after a reload', async () => {
    await pair(laptop);
    const decision = push('two');
    await card('two').waitFor();
    await page.reload();
    assert.match(
      await card('two').innerText(),
      /High risk\s+\d+:\d\d left\s+\S.*\s+Computer\s+laptop\s+Project\s+.*project\s+Agent\s+Claude/i,
    );
    await button('Deny').click();
    assert.equal(await decision, 'deny');
  });

  it('shows the whole text, with markup as text and hidden characters spelled out', async () => {
    await pair(laptop);
    const start = `echo "<b>${'x'.repeat(3000)}</b>`;
    void ask(`${start}\u202e\u3164"\ngit reset --hard end`);
    const text = card('--hard end').locator('pre');
    assert.equal(await text.textContent(), `${start}\\u{202e}\\u{3164}"\ngit reset --hard end`);
    assert.deepEqual(await text.locator('*').allTextContents(), ['\\u{202e}\\u{3164}']);
    assert.ok(
      await text.evaluate(
        (pre) =>
          pre.scrollHeight <= pre.clientHeight &&
          pre.scrollWidth <= pre.clientWidth &&
          document.documentElement.scrollWidth <= 390,
      ),
    );
  });

  it("colours a diff's changes, and names its file in the history", async () => {
    await pair(laptop);
    laptop.write({ 'a.txt': 'same\nold\n' }).run(['gate', 'mode', 'all']);
    launch(
      laptop,
      ['hook', 'claude'],
      JSON.stringify({
        cwd: laptop.project,
        tool_name: 'Write',
        tool_input: { file_path: 'a.txt', content: 'same\nnew\n' },
      }),
    );
    assert.equal(
      await card('a.txt').locator('pre').textContent(),
      '--- a.txt\n+++ a.txt\n@@ -1,2 +1,2 @@\n same\n-old\n+new\n',
    );
    assert.deepEqual(await card('a.txt').locator('del, ins, .caution:visible').allTextContents(), [
      '-old',
      '+new',
    ]);
    await button('Deny').click();
    await sees('Edit of a.txt');
  });

  it('queues requests without moving the focus, and keeps a history over a reload', async () => {
    await pair(laptop);
    const first = push('first');
    await button('Deny', card('first')).focus();
    const second = push('second');
    await card('second').waitFor();
    assert.equal(await card('first').locator(':focus').textContent(), 'Deny');
    await button('Allow', card('second')).click();
    assert.equal(await second, 'allow');
    await button('Deny', card('first')).click();
    assert.equal(await first, 'deny');
    await sees('No requests');
    laptop.run(['gate', 'timeout', '4']);
    assert.equal(await push('third'), 'deny');
    await sees('Timed out');
    await page.reload();
    await sees('Timed out');
    assert.deepEqual(await outcomes(), ['Timed out', 'Denied', 'Allowed']);
  });

  it('ignores a tap on a card that has just appeared', async () => {
    await page.clock.install();
    await pair(laptop);
    await page.clock.pauseAt(Date.now() + 5000);
    const decision = push('sudden');
    await button('Allow').click({ force: true });
    await page.clock.resume();
    await button('Deny').click();
    assert.equal(await decision, 'deny');
  });

  it('loads while the relay is down, and sends an answer given during a crash', async () => {
    await pair(laptop);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    const decision = push('crash');
    await card('crash').waitFor();
    await relay.kill();
    await button('Allow').click();
    await sees('Still trying to send your approval');
    await startRelay(new URL(url).port);
    assert.equal(await decision, 'allow');
    await sees('Allowed');
    await relay.kill();
    await page.reload();
    await sees('Reconnecting');
    assert.deepEqual(await outcomes(), ['Allowed']);
  });

  it('offers no answer to a request that the relay changed', async () => {
    await rewriteInbox((requests) => requests.map(({ id, box }) => ({ id, box: `AAAA${box}` })));
    await pair(laptop);
    void push('changed');
    await card('Unreadable request').waitFor();
    assert.equal(await button('Allow').count(), 0);
  });

  it('does not offer again a request that the relay repeats', async () => {
    const seen = new Map();
    await rewriteInbox((requests) => [
      ...requests.reduce((all, request) => all.set(request.id, request), seen).values(),
    ]);
    await pair(laptop);
    await allows('repeated');
    await page.reload();
    void push('fresh');
    await card('fresh').waitFor();
    assert.equal(await page.getByRole('article').count(), 1);
  });

  it('refuses a link that is used or cut short, and keeps the first pairing', async () => {
    const link = await pair(laptop);
    await page.goto(link);
    await button('Pair').click();
    await sees('This phone has already used this link');
    await button('Cancel').click();
    await allows('kept');
    const other = await browser.newPage();
    await other.goto(link);
    await button('Pair', other).click();
    await sees('already been used', other.getByRole('main'));
    await other.goto(link.split('&secret')[0]);
    await sees('not a whole pairing link', other.getByRole('main'));
    assert.equal(await other.getByRole('region', { name: 'Computers' }).count(), 0);
    await other.close();
  });

  it('serves two computers, and unpairs from either side', async () => {
    const desktop = computerNamed('desktop');
    await pair(laptop);
    await pair(desktop, {
      open: (link) =>
        page
          .getByLabel('Pairing link')
          .fill(link)
          .then(() => button('Continue').click()),
    });
    await allows('from-laptop');
    await allows('from-desktop', desktop);
    assert.equal(laptop.run(['unpair']).code, 0);
    await sees('laptop has unpaired this phone');
    await button('Remove laptop').click();
    page.on('dialog', (dialog) => dialog.accept());
    await button('Remove desktop').click();
    await sees('Answer your agents from here');
    assert.equal(await push('nobody', desktop), 'ask');
    await page.reload();
    await sees('Answer your agents from here');
  });

  it("gives the relay a push endpoint, subscribed with the relay's key in a scope of its own", async () => {
    const endpoint = 'https://push.example.invalid/subscription';
    // As text, since tsx adds calls of its own to a function's source.
    await page.addInitScript(`{
      let permission = 'default';
      Object.defineProperty(Notification, 'permission', { get: () => permission });
      Notification.requestPermission = async () => (permission = 'granted');
      PushManager.prototype.subscribe = async ({ applicationServerKey }) => ({
        endpoint: '${endpoint}/' + applicationServerKey.length,
      });
    }`);
    let sent;
    await page.route('**/push', (route) => {
      sent = route.request().postDataJSON();
      return route.fulfill({ status: 204 });
    });
    await pair(laptop);
    await button('Turn on notifications').click();
    await sees('Notifications are on');
    assert.deepEqual(sent, { endpoint: `${endpoint}/65` });
    const scopes = await page.evaluate(async () =>
      (await navigator.serviceWorker.getRegistrations())
        .filter(({ active }) => active)
        .map(({ scope }) => scope),
    );
    assert.equal(scopes.filter((scope) => /\/push\/\w{16}\/$/.test(scope)).length, 1);
  });

  it('shows a fixed notification for an empty push', async () => {
    await context.grantPermissions(['notifications']);
    const devtools = await context.newCDPSession(page);
    const registrations = [];
    devtools.on('ServiceWorker.workerRegistrationUpdated', (update) =>
      registrations.push(...update.registrations),
    );
    await devtools.send('ServiceWorker.enable');
    await page.goto(url);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    const { registrationId } = await until('the registration', () => registrations[0]);
    const body = await until('a notification', async () => {
      const shown = await page.evaluate(
        async () => (await (await navigator.serviceWorker.ready).getNotifications())[0]?.body,
      );
      if (!shown) {
        await devtools.send('ServiceWorker.deliverPushMessage', {
          origin: url,
          registrationId,
          data: '',
        });
      }
      return shown;
    });
    assert.equal(body, 'An agent is waiting for your answer.');
  });

  it('says so in a browser without the encryption it needs', async () => {
    await page.addInitScript(
      () => (crypto.subtle.generateKey = () => Promise.reject(new Error('Unrecognized name'))),
    );
    await page.goto(url);
    await sees('X25519 and Ed25519');
    assert.equal(await page.getByRole('button').count(), 0);
  });

  it('works from a folder on another host', async () => {
    const host = createServer(async (request, response) => {
      const name = request.url === '/some/folder/' ? 'index.html' : basename(request.url);
      const body =
        request.url.startsWith('/some/folder/') &&
        (await readFile(join(dirname(BINARY), 'phone', name)).catch(() => undefined));
      response
        .writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(name)] ?? 'application/json' })
        .end(body || '');
    }).listen(0, '127.0.0.1');
    await once(host, 'listening');
    try {
      await pair(laptop, {
        flags: ['--page', `http://127.0.0.1:${host.address().port}/some/folder`],
      });
      await allows('apart');
    } finally {
      host.close().closeAllConnections();
    }
  });
});
