import assert from 'node:assert/strict';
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

function channelsOn(store) {
  let relay, phone;
  const tell = (id, box, user = relay.user) => user('PUT', `${phone.path}/notices/${id}`, { box });

  before(async () => {
    relay = await startRelay({
      storage: store === 'Redis' ? ['--redis', (await startRedis()).url] : [],
    });
  });
  beforeEach(async () => (phone = await pair(relay)));
  after(stopAll);

  it('keeps a notice until the phone deletes it, and replaces one with the same id', async () => {
    const [first, second] = [newId(), newId()];
    const waiting = phone.inbox((await phone.inbox()).version);
    assert.equal((await tell(first, 'one')).status, 204);
    const { version, notices } = await woken(waiting);
    assert.deepEqual(notices, [{ id: first, box: 'one' }]);

    await tell(first, 'two');
    assert.deepEqual((await woken(phone.inbox(version))).notices, [{ id: first, box: 'two' }]);

    await tell(second, 'three');
    assert.equal((await phone.call('DELETE', `/notices/${first}`)).status, 204);
    await relay.stop('SIGKILL');
    relay = await relay.restart();
    assert.deepEqual((await phone.inbox()).notices, [{ id: second, box: 'three' }]);
  });

  it('drops the oldest notices, and refuses a large one', async () => {
    const ids = Array.from({ length: LIMITS.noticesPerChannel + 2 }, newId);
    for (const id of ids) await tell(id, 'box');
    assert.deepEqual(
      (await phone.inbox()).notices.map(({ id }) => id),
      ids.slice(2),
    );
    assert.equal(refusal(await tell(newId(), 'x'.repeat(LIMITS.smallBodyBytes))), '413 too-large');
  });

  it('takes notices only from the owner of a channel that is still there', async () => {
    assert.equal(
      refusal(await tell(newId(), 'box', relay.as(relay.addUser().token))),
      '404 not-found',
    );
    assert.equal(refusal(await tell(newId(), 'box', relay.as(phone.token))), '401 unauthorized');
    await phone.call('DELETE', '');
    assert.equal(refusal(await tell(newId(), 'box')), '404 not-found');
  });

  it("lists a user's channels, and ends every poll when that user is removed", async () => {
    const account = relay.addUser();
    const user = relay.as(account.token);
    const [theirs, unclaimed] = [await pair(relay, user), 'z'.repeat(30)];
    await user('PUT', `/v1/channels/${unclaimed}`, { claimHash: sha256('claim') });
    assert.deepEqual((await user('GET', '/v1/channels')).body.channels, [
      { id: theirs.id, claimed: true },
      { id: unclaimed, claimed: false },
    ]);

    const { path } = await ask(user, [theirs]);
    const polls = Promise.all([
      theirs.call('GET', `/inbox?wait=25&seen=${(await theirs.inbox()).version}`),
      user('GET', `${path}/answer?wait=25`),
      user('GET', `/v1/channels/${unclaimed}/claim?wait=25`),
    ]);
    await user('GET', `${path}/answer?wait=0.1`);
    relay.scratch.run(['relay', 'remove-user', account.id, ...relay.storage]);
    assert.deepEqual(
      (await woken(polls)).map(({ status }) => status),
      [401, 401, 401],
    );
    assert.equal((await theirs.call('GET', '/inbox')).status, 401);
    assert.equal((await phone.call('GET', '/inbox')).status, 200);
  });
}

describe('channels on SQLite', () => channelsOn('SQLite'));
describeOnPosix(NO_REDIS, 'channels on Redis', () => channelsOn('Redis'));
