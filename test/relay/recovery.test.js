import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describeOnPosix } from '../support/systems.js';
import { until } from '../support/until.cjs';
import {
  NO_REDIS,
  ask,
  newScratch,
  pair,
  refusal,
  sha256,
  startRedis,
  startRelay,
  stopAll,
  woken,
} from './support.js';

const healthy = (relay) =>
  until('health', async () => (await relay.user('GET', '/health')).status === 200);
const signIn = async (relay, token = relay.token) =>
  (await relay.as(token)('GET', '/v1/me')).status;

function removeFirstUser(relay, scratch) {
  assert.equal(
    scratch.run(['relay', 'remove-user', sha256(relay.token), ...relay.storage]).code,
    0,
  );
}

async function restartsWithNewToken(relay) {
  await relay.stop();
  const next = await relay.restart();
  assert.deepEqual([await signIn(next, relay.token), await signIn(next)], [401, 200]);
}

describe("a relay's printed token", () => {
  afterEach(stopAll);

  it('stays removed over a restart, which prints a new one', async () => {
    const relay = await startRelay();
    removeFirstUser(relay, relay.scratch);
    assert.equal(await signIn(relay), 401);
    await restartsWithNewToken(relay);
  });
});

describeOnPosix(NO_REDIS, 'a relay whose Redis fails', () => {
  let redis, relay;
  beforeEach(async () => {
    redis = await startRedis();
    relay = await startRelay({ storage: ['--redis', redis.url] });
  });
  afterEach(stopAll);

  async function restartEmpty() {
    await redis.stop('SIGKILL');
    redis = await startRedis({ port: redis.port });
  }

  it('answers 503 while it is frozen, and goes on when it thaws', async () => {
    const phone = await pair(relay);
    const inbox = phone.inbox((await phone.inbox()).version);
    const { id } = await ask(relay.user, [phone]);
    await inbox;

    redis.child.kill('SIGSTOP');
    for (let round = 0; round < 2; round++) {
      const calls = [relay.user('GET', '/health'), ask(relay.user, [phone]), phone.answer(id)];
      const replies = await woken(Promise.all(calls));
      assert.deepEqual(replies.map(refusal), Array(3).fill('503 unavailable'));
    }
    await until('a warning', () => relay.stderr.includes('Redis does not answer'));

    redis.child.kill('SIGCONT');
    await healthy(relay);
    assert.equal((await phone.answer(id)).status, 202);

    redis.child.kill('SIGSTOP');
    assert.equal(await relay.stop(), 0);
  });

  it('puts back its token and its push key when Redis comes back empty', async () => {
    const key = await relay.user('GET', '/v1/push-key');
    await restartEmpty();
    const firstAnswer = await until('Redis', async () => {
      const status = await signIn(relay);
      return status !== 503 && status;
    });
    assert.equal(firstAnswer, 200);

    const other = await startRelay({ storage: relay.storage });
    assert.deepEqual(await other.user('GET', '/v1/push-key'), key);
    assert.equal(await signIn(other, relay.token), 200);
    assert.match(relay.stderr, /Redis has lost its data/);
  });

  it('does not put back a token that was removed from another machine', async () => {
    removeFirstUser(relay, newScratch());
    await until(
      'the token to go',
      () => !existsSync(relay.scratch.path('~/.grantwatch/relay/token')),
    );
    await restartEmpty();
    await healthy(relay);
    assert.equal(await signIn(relay), 401);
    await restartsWithNewToken(relay);
  });

  it('does not put back a token that was removed while it was stopped', async () => {
    await relay.stop();
    removeFirstUser(relay, newScratch());
    await restartsWithNewToken(relay);
  });
});
