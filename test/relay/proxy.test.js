// The real page, hook and `pair`, which reach the relay only through Caddy.
import assert from 'node:assert/strict';
import { MAX_WAIT_SECONDS, PAIRING_SECONDS } from '../../src/approval/routes.ts';
import { LIMITS } from '../../src/relay/limits.ts';
import { until } from '../support/until.cjs';
import { openPhone, signIn } from './browser.js';
import { ask, pair, startProxy, startRelay, stopAll, woken } from './support.js';

describe('a relay behind a reverse proxy', function () {
  this.timeout(120_000);
  let relay, proxy, phone, laptop;

  before(async () => {
    relay = await startRelay();
    proxy = await startProxy(relay);
    phone = await openPhone();
    laptop = signIn(proxy.url, relay.token);
    assert.equal(laptop.scratch.run(['gate', 'timeout', '110']).code, 0);
  });
  after(async () => {
    await phone?.close();
    await stopAll();
  });

  it('holds a call through the longest wait, and through a restart', async () => {
    await phone.pairWith(laptop);
    const decision = laptop.forcePush();
    await phone.sees('git push --force');

    const user = proxy.as(relay.token);
    const { path } = await ask(user, [await pair(proxy, user)]);
    assert.equal((await user('GET', `${path}/answer?wait=${MAX_WAIT_SECONDS}`)).status, 204);

    const badGateway = phone.page.waitForResponse((response) => response.status() === 502);
    await relay.stop('SIGKILL');
    await badGateway;
    relay = await relay.restart();
    await phone.press('Allow');
    assert.equal(await decision, 'allow');
  });

  it('does not count the polls that a phone has broken off', async () => {
    const other = await pair(proxy, proxy.as(relay.token));
    const url = `${proxy.url}${other.path}/inbox?wait=25&seen=${(await other.inbox()).version}`;
    const aborter = new AbortController();
    const options = { headers: { Authorization: `Bearer ${other.token}` }, signal: aborter.signal };
    const polls = Array.from({ length: LIMITS.phone.open + 1 }, () => fetch(url, options));
    assert.equal((await woken(Promise.any(polls))).status, 429);

    aborter.abort();
    await until('room for a call', async () => (await other.call('GET', '/inbox')).status === 200);
  });

  it('tells both sides that a pairing code has expired', async () => {
    const desktop = signIn(proxy.url, relay.token);
    const pairing = await desktop.startPairing();

    await relay.stop();
    relay.scratch.write({
      '~/later.cjs': `const { now } = Date; Date.now = () => now() + ${PAIRING_SECONDS * 1000};`,
    });
    relay.scratch.env.NODE_OPTIONS = `--require ${JSON.stringify(relay.scratch.path('~/later.cjs'))}`;
    relay = await relay.restart();

    await phone.page.goto(pairing.link);
    await phone.press('Pair');
    await phone.sees('This link is no longer good: it has expired');
    assert.notEqual(await pairing.closed, 0);
    assert.match(pairing.stderr, /no longer good|expired/);
    assert.deepEqual(desktop.scratch.json('phones').phones, []);
  });
});
