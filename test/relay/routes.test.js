import assert from 'node:assert/strict';
import { MAX_BODY_BYTES } from '../../src/approval/routes.ts';
import { LIMITS } from '../../src/relay/limits.ts';
import { describeOnPosix } from '../support/systems.js';
import {
  NO_REDIS,
  ask,
  newId,
  pair,
  refusal,
  sha256,
  startRedis,
  startRelay,
  stopAll,
  woken,
} from './support.js';

const times = (count, make) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

async function firstRefusal(call, atMost) {
  for (let count = 0; count < atMost; count++) {
    const reply = await call();
    if (reply.status >= 413) return { count, refused: refusal(reply) };
  }
  assert.fail('nothing was refused');
}

function routesOn(store) {
  let relay, account, user, phone;

  before(async () => {
    relay = await startRelay({
      storage: store === 'Redis' ? ['--redis', (await startRedis()).url] : [],
    });
  });
  beforeEach(async () => {
    account = relay.addUser();
    user = relay.as(account.token);
    phone = await pair(relay, user);
  });
  after(stopAll);

  it('lets a channel be claimed once', async () => {
    const path = `/v1/channels/${newId()}`;
    for (const status of [201, 201]) {
      assert.equal((await user('PUT', path, { claimHash: sha256('claim') })).status, status);
    }
    assert.equal((await user('GET', `${path}/claim?wait=0.05`)).status, 204);
    const waiting = user('GET', `${path}/claim?wait=25`);
    const claim = (index, token = 'claim') =>
      relay.as(token)('POST', `${path}/claim`, {
        tokenHash: sha256(`${index}`),
        hello: `hello ${index}`,
      });
    assert.equal(refusal(await claim(0, 'wrong')), '401 unauthorized');
    const statuses = (await times(4, claim)).map(({ status }) => status);
    assert.deepEqual(statuses.toSorted(), [201, 409, 409, 409]);
    assert.deepEqual((await woken(waiting)).body, { hello: `hello ${statuses.indexOf(201)}` });
    assert.equal((await claim(statuses.indexOf(201))).status, 201);
    assert.equal((await relay.as('claim')('GET', `${path}/inbox`)).status, 401);
  });

  it('hands a request to each phone, and takes the first answer', async () => {
    const phones = [phone, await pair(relay, user)];
    const inbox = phone.inbox((await phone.inbox()).version);
    const { id, path, body } = await ask(user, [...phones, { id: newId() }]);
    assert.deepEqual(body, { channels: phones.map((each) => each.id) });
    const { version, requests } = await woken(inbox);
    assert.deepEqual(requests, [{ id, box: 'question' }]);
    const [answered, emptied] = [user('GET', `${path}/answer?wait=25`), phone.inbox(version)];
    const statuses = (await times(2, (index) => phones[index].answer(id, `from ${index}`))).map(
      ({ status }) => status,
    );
    const winner = statuses.indexOf(202);
    assert.deepEqual(statuses.toSorted(), [202, 409]);
    assert.deepEqual((await woken(answered)).body, {
      channel: phones[winner].id,
      box: `from ${winner}`,
    });
    assert.deepEqual((await woken(emptied)).requests, []);
    assert.equal((await phones[winner].answer(id, `from ${winner}`)).status, 202);
  });

  it('lists requests oldest first, and a repeat once', async () => {
    const ids = ['z', 'a', 'm'].map((letter) => letter.repeat(16));
    for (const id of [...ids, ids[0]]) assert.equal((await ask(user, [phone], { id })).status, 202);
    assert.equal(refusal(await ask(user, [phone], { id: ids[0], box: 'other' })), '409 conflict');
    assert.deepEqual(
      (await phone.inbox()).requests.map(({ id }) => id),
      ids,
    );
  });

  for (const ending of ['is withdrawn', 'expires']) {
    it(`ends the polls on a request that ${ending}`, async () => {
      const empty = await phone.inbox();
      const { id, path } = await ask(user, [phone], { seconds: ending === 'expires' ? 1 : 600 });
      const { version } = await phone.inbox();
      const [answered, inbox] = [
        user('GET', `${path}/answer?wait=25`),
        version === empty.version ? Promise.resolve(empty) : phone.inbox(version),
      ];
      if (ending === 'is withdrawn') assert.equal((await user('DELETE', path)).status, 204);
      assert.equal(refusal(await woken(answered)), '404 not-found');
      assert.deepEqual((await woken(inbox)).requests, []);
      assert.equal((await phone.answer(id)).status, 404);
    });
  }

  it('lets either end remove a channel', async () => {
    const second = await pair(relay, user);
    const inbox = phone.inbox((await phone.inbox()).version);
    assert.equal((await user('DELETE', phone.path)).status, 204);
    assert.equal((await woken(inbox)).code, 'unauthorized');
    assert.equal((await second.call('DELETE', '')).status, 204);
    assert.deepEqual((await ask(user, [phone, second])).body, { channels: [] });
  });

  it('keeps users and phones apart', async () => {
    const [strangersPhone, unasked] = [await pair(relay), await pair(relay, user)];
    const { id, path } = await ask(user, [phone]);
    assert.equal((await relay.user('GET', `${path}/answer`)).status, 404);
    assert.equal((await relay.user('GET', `${phone.path}/claim`)).status, 404);
    assert.equal((await relay.user('PUT', phone.path, { claimHash: sha256('mine') })).status, 409);
    for (const other of [strangersPhone, unasked]) {
      assert.equal((await other.answer(id)).status, 404);
    }
    for (const token of [strangersPhone.token, relay.token]) {
      assert.equal((await relay.as(token)('GET', `${phone.path}/inbox`)).status, 401);
    }
    assert.equal((await relay.as(phone.token)('GET', '/v1/me')).status, 401);
    assert.deepEqual((await ask(relay.user, [phone], { id, box: 'foreign' })).body, {
      channels: [],
    });
    for (const target of [path, phone.path]) await relay.user('DELETE', target);
    assert.deepEqual((await phone.inbox()).requests, [{ id, box: 'question' }]);
  });

  it('refuses a user who was removed', async () => {
    assert.equal(relay.scratch.run(['relay', 'remove-user', account.id, ...relay.storage]).code, 0);
    assert.equal((await user('GET', '/v1/me')).status, 401);
    assert.equal(relay.scratch.run(['relay', 'remove-user', account.id, ...relay.storage]).code, 2);
  });

  it('refuses malformed input', async () => {
    const bodies = [
      '{',
      'null',
      {},
      { seconds: 901, boxes: {} },
      { seconds: 9, boxes: [] },
      { seconds: 9, boxes: { short: 'a' } },
      ...[7, 'a\0b', '\ud800'].map((box) => ({ seconds: 9, boxes: { [phone.id]: box } })),
    ];
    for (const body of bodies) {
      assert.equal(
        refusal(await user('PUT', `/v1/requests/${newId()}`, body)),
        '400 malformed',
        JSON.stringify(body),
      );
    }
    assert.equal(
      refusal(await user('PUT', `/v1/channels/${newId()}`, { claimHash: 'abc' })),
      '400 malformed',
    );
    for (const path of ['/v1/requests/short/answer', `${phone.path}/claim?wait=soon`]) {
      assert.equal(refusal(await user('GET', path)), '400 malformed');
    }
    assert.equal(refusal(await user('GET', '/v1/nothing')), '404 not-found');
  });

  it('limits bodies, stored bytes and the size of an inbox', async () => {
    assert.equal(
      refusal(await ask(user, [phone], { box: 'x'.repeat(MAX_BODY_BYTES) })),
      '413 too-large',
    );
    assert.equal(
      refusal(await phone.answer(newId(), 'x'.repeat(LIMITS.smallBodyBytes))),
      '413 too-large',
    );
    const box = 'x'.repeat(1 << 20);
    assert.deepEqual(await firstRefusal(() => ask(user, [phone], { box }), 100), {
      count: LIMITS.bytesPerUser / box.length,
      refused: '429 storage-full',
    });
    assert.equal((await phone.inbox()).requests.length, LIMITS.inboxBytes / box.length);
  });

  it('limits channels and requests for each user alone', async () => {
    assert.deepEqual(
      await firstRefusal(
        () => user('PUT', `/v1/channels/${newId()}`, { claimHash: sha256('claim') }),
        100,
      ),
      { count: LIMITS.channelsPerUser - 1, refused: '429 too-many-channels' },
    );
    const { path } = await ask(user, [phone]);
    assert.deepEqual(await firstRefusal(() => ask(user, [phone]), 2000), {
      count: LIMITS.requestsPerUser - 1,
      refused: '429 too-many-requests',
    });
    assert.equal((await ask(relay.user, [await pair(relay)])).status, 202);
    await user('DELETE', path);
    assert.equal((await ask(user, [phone])).status, 202);
  });

  it('keeps requests, answers, tokens and push keys through a crash', async () => {
    const [waiting, answered] = [await ask(user, [phone]), await ask(user, [phone])];
    await phone.answer(answered.id, 'before');
    const state = async () => [
      relay.token,
      await phone.inbox(),
      await user('GET', '/v1/push-key'),
      await user('GET', `${answered.path}/answer`),
    ];
    const before = await state();
    await relay.stop('SIGKILL');
    relay = await relay.restart();
    assert.deepEqual(await state(), before);
    assert.equal((await phone.answer(waiting.id, 'after')).status, 202);
    assert.equal((await user('GET', `${waiting.path}/answer`)).body.box, 'after');
  });

  it("limits a phone's open calls and its rate", async () => {
    const { version } = await phone.inbox();
    const polls = Array.from({ length: LIMITS.phone.open + 1 }, () => phone.inbox(version));
    assert.equal((await Promise.race(polls)).code, 'too-many-calls');
    await ask(user, [phone]);
    await Promise.all(polls);
    assert.equal(
      (await firstRefusal(() => phone.call('GET', '/inbox'), 5000)).refused,
      '429 too-fast',
    );
    assert.equal((await user('GET', '/v1/me')).status, 200);
  });

  it('limits failed sign-ins without locking anyone out', async () => {
    assert.equal(
      (await firstRefusal(() => relay.as('wrong')('GET', '/v1/me'), 200)).refused,
      '429 too-many-failures',
    );
    assert.equal((await user('GET', '/v1/me')).status, 200);
  });
}

describe('the relay on SQLite', () => routesOn('SQLite'));
describeOnPosix(NO_REDIS, 'the relay on Redis', () => routesOn('Redis'));
