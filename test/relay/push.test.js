import assert from 'node:assert/strict';
import { LIMITS } from '../../src/relay/limits.ts';
import { describeOnPosix } from '../support/systems.js';
import { until } from '../support/until.cjs';
import { startPushService } from './push-service.js';
import { NO_REDIS, ask, pair, refusal, startRedis, startRelay, stopAll } from './support.js';

function pushesOn(store) {
  let service, relay, phone, subscription;

  const listed = async () =>
    (await relay.user('GET', '/v1/channels')).body.channels.find(({ id }) => id === phone.id).push;
  const test = () => phone.call('POST', '/test-push', subscription.keys);
  async function subscribe() {
    subscription = service.subscribe((await relay.as()('GET', '/v1/push-key')).body.key);
    assert.equal((await phone.call('PUT', '/push', subscription)).status, 204);
  }

  before(async () => {
    service = await startPushService();
    relay = await startRelay({
      storage: store === 'Redis' ? ['--redis', (await startRedis()).url] : [],
      flags: ['--push-host', service.host, '--url', 'https://laptop.local'],
    });
  });
  beforeEach(async () => {
    Object.assign(service, { calls: 0, pushes: [], refusal: undefined });
    phone = await pair(relay);
    await subscribe();
  });
  after(() => {
    service.close();
    return stopAll();
  });

  it('sends empty, urgent pushes that last as long as their requests, under one token', async () => {
    assert.equal(await listed(), undefined);
    await ask(relay.user, [phone], { seconds: 60 });
    assert.equal((await until('a result', listed)).ok, true);
    await ask(relay.user, [phone], { seconds: 0.2 });
    await until('both pushes', () => service.pushes[1]);

    const seen = service.pushes.map(({ data, headers }) => [data, headers.ttl, headers.urgency]);
    assert.deepEqual(seen, [
      ['', '60', 'high'],
      ['', '1', 'high'],
    ]);
    assert.equal(new Set(service.pushes.map(({ headers }) => headers.authorization)).size, 1);
  });

  it("keeps a refusal's reason until a push works, and warns once without the endpoint", async () => {
    service.refusal = (response, { url }) => response.writeHead(400).end(`No good: ${url}`);
    await ask(relay.user, [phone]);
    const reason = `${service.host} answered 400: No good: ….`;
    const result = await until('a result', listed);
    assert.deepEqual(result, { ok: false, at: result.at, reason });

    await phone.call('PUT', '/push', subscription);
    assert.deepEqual((await phone.call('GET', '/push-state')).body, { last: result });
    assert.equal((await test()).body.reason, reason);

    service.refusal = undefined;
    assert.equal((await test()).body.ok, true);
    assert.deepEqual([(await listed()).ok, service.pushes[0].data], [true, 'test']);
    assert.deepEqual(relay.stderr.match(/.*answered 400.*/g), [
      `grantwatch relay: a push failed. ${reason}`,
    ]);
  });

  it('drops a subscription that has ended, and starts afresh with a new one', async () => {
    service.endSubscriptions();
    await ask(relay.user, [phone]);
    assert.equal((await until('a result', listed)).gone, true);
    await ask(relay.user, [phone]);
    assert.equal(refusal(await test()), '409 conflict');

    await subscribe();
    assert.equal(await listed(), undefined);
    assert.equal((await test()).body.ok, true);
    assert.equal(service.calls, 2);
  });

  it('reports a service that hangs up or redirects', async () => {
    service.refusal = (response) => response.destroy();
    assert.match((await test()).body.reason, /^The relay cannot reach 127\.0\.0\.1:\d+: \w/);
    service.refusal = (response) => response.writeHead(307, { location: '/elsewhere' }).end();
    assert.equal((await test()).body.reason, `${service.host} answered 307.`);
    assert.equal(service.calls, 2);
  });

  it('refuses a push service that the operator did not name, and keys that are none', async () => {
    for (const endpoint of [`${relay.listening}/health`, 'no URL']) {
      assert.equal(
        refusal(await phone.call('PUT', '/push', { endpoint })),
        '400 unknown-push-service',
      );
    }
    assert.match((await listed()).reason, /--push-host/);
    assert.equal(
      refusal(await phone.call('POST', '/test-push', { p256dh: 'a', auth: 'b' })),
      '400 malformed',
    );
  });

  it('limits tests and pushes, each by itself', async () => {
    const many = (call) => Promise.all(Array.from({ length: LIMITS.pushes.burst * 3 }, call));
    await until('a test to be refused', async () => {
      const replies = await Promise.all([test(), test(), test()]);
      return replies.map(refusal).includes('429 too-many-pushes');
    });

    const asked = await many(() => ask(relay.user, [phone]));
    const sent = () => service.pushes.filter(({ data }) => !data).length;
    await until('the burst', () => sent() >= LIMITS.pushes.burst);
    assert.equal((await phone.inbox()).requests.length, asked.length);
    assert.ok(sent() < asked.length);
  });
}

describe('pushes on SQLite', () => pushesOn('SQLite'));
describeOnPosix(NO_REDIS, 'pushes on Redis', () => pushesOn('Redis'));
