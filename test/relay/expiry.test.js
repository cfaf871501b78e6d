import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from '@redis/client';
import { openRedisStore } from '../../src/relay/redis-store.ts';
import { openSqliteStore } from '../../src/relay/sqlite-store.ts';
import { Wakeups } from '../../src/relay/wakeups.ts';
import { itOnPosix } from '../support/systems.js';
import { until } from '../support/until.cjs';
import { NO_REDIS, newScratch, startRedis, stopAll } from './support.js';

/** The stores are used directly, since a pairing lasts for minutes. */
async function fillAndExpire(store) {
  const claim = { tokenHash: 'token', hello: 'hello' };
  await store.createChannel('claimed', 'user', 'claim', Date.now() + 60_000);
  await store.claim('claimed', 'claim', claim);
  const expires = Date.now() + 200;
  assert.equal(await store.createChannel('stale-channel', 'user', 'claim', expires), 'done');
  assert.equal(
    await store.submit('user', 'stale-request', {
      digest: 'digest',
      expires,
      bytes: 9,
      boxes: [['claimed', 'stale-box']],
    }),
    'done',
  );
  await until('expiry', async () => !(await store.channel('stale-channel')));
  assert.equal(await store.claim('stale-channel', 'claim', claim), 'gone');
  assert.equal((await store.channel('claimed')).expires, undefined);
}

describe('expired data', () => {
  after(stopAll);

  it('leaves the SQLite file', async () => {
    const { base } = newScratch();
    const open = () => openSqliteStore(base, new Wakeups(), assert.ifError);
    const store = open();
    await fillAndExpire(store).finally(store.close);
    const swept = open();
    await swept.check();
    await swept.close();
    assert.deepEqual(
      new Set(readFileSync(join(base, 'relay.db'), 'latin1').match(/stale-|claimed/g)),
      new Set(['claimed']),
    );
  });

  itOnPosix(NO_REDIS, 'leaves Redis', async () => {
    const { url } = await startRedis();
    const store = await openRedisStore(url, new Wakeups(), assert.ifError);
    await fillAndExpire(store).finally(store.close);
    const client = await createClient({ url }).connect();
    const keys = await client.keys('*stale*').finally(() => client.destroy());
    assert.deepEqual(keys, []);
  });
});
