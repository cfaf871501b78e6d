import assert from 'node:assert/strict';
import { describeOnPosix } from '../support/systems.js';
import { until } from '../support/until.cjs';
import { NO_REDIS, ask, pair, refusal, startRedis, startRelay, stopAll, woken } from './support.js';

describeOnPosix(NO_REDIS, 'two relays on one Redis', () => {
  let redis, one, two, phone;
  beforeEach(async () => {
    redis = await startRedis();
    [one, two] = await Promise.all(
      [1, 2].map(() => startRelay({ storage: ['--redis', redis.url] })),
    );
    phone = (await pair(two, one.user)).on(two);
  });
  afterEach(stopAll);

  async function roundTrip() {
    const inbox = phone.inbox((await phone.inbox()).version);
    const { id, path } = await ask(one.user, [phone]);
    assert.deepEqual((await woken(inbox)).requests, [{ id, box: 'question' }]);
    const answered = one.user('GET', `${path}/answer?wait=25`);
    await one.user('GET', `${path}/answer?wait=0.05`);
    await phone.answer(id);
    assert.deepEqual((await woken(answered)).body, { channel: phone.id, box: 'answer' });
  }

  it('share users and push keys, and wake each other', async () => {
    assert.equal((await two.as(one.token)('GET', '/v1/me')).status, 200);
    assert.deepEqual(await one.user('GET', '/v1/push-key'), await two.user('GET', '/v1/push-key'));
    await roundTrip();
  });

  it('take only one of the answers that race through both', async () => {
    const { id } = await ask(one.user, [phone]);
    const replies = await Promise.all(
      [one, two, one, two].map((relay, index) => phone.on(relay).answer(id, `answer ${index}`)),
    );
    assert.deepEqual(replies.map(({ status }) => status).sort(), [202, 409, 409, 409]);
  });

  it('say that Redis is down, and go on when it is back', async () => {
    await redis.stop();
    assert.equal(refusal(await one.user('GET', '/health')), '503 unavailable');
    await startRedis(redis);
    for (const relay of [one, two]) {
      await until('health', async () => (await relay.user('GET', '/health')).status === 200);
    }
    await roundTrip();
    assert.equal(await one.stop(), 0);
  });
});
