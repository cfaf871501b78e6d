// What one user may do at a time. Each relay counts this in memory, whatever its store.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { MAX_BODY_BYTES } from '../../src/approval/routes.ts';
import { LIMITS } from '../../src/relay/limits.ts';
import { until } from '../support/until.cjs';
import { ask, newId, pair, startRelay, stopAll } from './support.js';

describe("the relay's limits for a user", function () {
  this.timeout(120_000);
  let relay, token, user, agent;

  /** Starts a call and leaves its body open. */
  function open(method, path) {
    const call = request(relay.url + path, {
      method,
      agent,
      headers: { Authorization: `Bearer ${token}` },
    });
    return Object.assign(call, {
      code: once(call, 'response')
        .then(async ([response]) => (await json(response)).code)
        .catch(() => 'no body'),
    });
  }
  const othersPass = async () => assert.equal((await relay.user('GET', '/v1/me')).status, 200);

  before(async () => (relay = await startRelay()));
  beforeEach(() => {
    ({ token } = relay.addUser());
    [user, agent] = [relay.as(token), new Agent({ keepAlive: true })];
  });
  afterEach(() => agent.destroy());
  after(stopAll);

  it('refuses calls past the burst, and takes them again soon', async () => {
    let [passed, codes] = [0, []];
    while (!codes.includes('too-fast') && passed < LIMITS.user.burst * 10) {
      codes = await Promise.all(Array.from({ length: 50 }, () => open('GET', '/v1/me').end().code));
      passed += codes.filter((code) => code === undefined).length;
    }
    assert.deepEqual([codes.includes('too-fast'), passed >= LIMITS.user.burst], [true, true]);
    await othersPass();
    await until('the rate to recover', async () => (await user('GET', '/v1/me')).status === 200);
  });

  it('refuses one open call too many, until the others end', async () => {
    const phone = await pair(relay, user);
    const { id, path } = await ask(user, [phone]);
    const polls = [];
    // A system may queue as few as 128 connections.
    while (polls.length <= LIMITS.user.open) {
      const batch = Array.from({ length: Math.min(100, LIMITS.user.open + 1 - polls.length) }, () =>
        open('GET', `${path}/answer?wait=25`).end(),
      );
      await Promise.all(batch.map((call) => once(call, 'finish')));
      polls.push(...batch.map(({ code }) => code));
      await othersPass();
    }
    assert.equal(await Promise.race(polls), 'too-many-calls');
    await phone.answer(id);
    assert.deepEqual((await Promise.all(polls)).filter(Boolean), ['too-many-calls']);
    assert.equal((await user('GET', '/v1/me')).status, 200);
  });

  it('refuses an upload while too many bytes are on their way, and forgets those that break off', async () => {
    const uploads = Array.from({ length: LIMITS.uploadingBytes / MAX_BODY_BYTES + 1 }, () =>
      open('PUT', `/v1/requests/${newId()}`),
    );
    for (const upload of uploads) upload.write(Buffer.alloc(MAX_BODY_BYTES, ' '));
    assert.equal(await Promise.race(uploads.map(({ code }) => code)), 'too-many-uploads');
    assert.equal((await ask(relay.user, [await pair(relay)])).status, 202);
    agent.destroy();
    const phone = await until('the bytes to be forgotten', () =>
      pair(relay, user).catch(() => undefined),
    );
    assert.equal((await ask(user, [phone], { box: 'x'.repeat(MAX_BODY_BYTES - 100) })).status, 202);
  });
});
