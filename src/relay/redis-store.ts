import { createClient } from '@redis/client';
import type { Answered, PushResult } from '../approval/routes.ts';
import { causeOf } from '../workspace/errors.ts';
import { PREFIX, SCRIPTS } from './redis-scripts.ts';
import type { Store } from './store.ts';
import type { Wakeups } from './wakeups.ts';

const RECONNECT_MS = 500;
const EVERY_TOPIC = '*';

const key = (...parts: string[]): string => PREFIX + parts.join(':');

export async function openRedisStore(
  url: string,
  wakeups: Wakeups,
  warn: (error: unknown) => void,
): Promise<Store> {
  let started = false;
  const client = createClient({
    url,
    disableOfflineQueue: true,
    socket: { reconnectStrategy: () => started && RECONNECT_MS },
  });
  const subscriber = client.duplicate();
  const both = [client, subscriber];
  const disconnect = (): void => {
    for (const each of both) if (each.isOpen) each.destroy();
  };
  for (const each of both) {
    each.on('error', (error) => {
      if (started) warn(error);
    });
    // Announcements are lost while the connection is down.
    each.on('ready', () => {
      if (client.isReady) wakeups.wake();
    });
  }
  try {
    await client.connect();
    await subscriber.connect();
    await subscriber.subscribe(key('wake'), (topics) =>
      wakeups.wake(topics === EVERY_TOPIC ? undefined : topics.split(' ')),
    );
  } catch (error) {
    disconnect();
    throw new Error(`Redis cannot be reached: ${causeOf(error) || 'the connection failed'}`);
  }
  started = true;

  const run = async <T>(name: keyof typeof SCRIPTS, ...values: (string | number)[]): Promise<T> =>
    (await client.eval(SCRIPTS[name], { arguments: values.map(String) })) as T;

  return {
    users: {
      async add(user) {
        await client.sAdd(key('users'), user);
      },
      has: async (user) => (await client.sIsMember(key('users'), user)) === 1,
      async remove(user) {
        const existed = (await client.sRem(key('users'), user)) === 1;
        if (existed) await client.publish(key('wake'), EVERY_TOPIC);
        return existed;
      },
    },
    async setting(name, initial) {
      await client.hSetNX(key('settings'), name, initial);
      return (await client.hGet(key('settings'), name)) ?? initial;
    },

    createChannel: (id, user, claimHash, expires) =>
      run('createChannel', id, user, claimHash, expires),
    async channel(id) {
      const { user, claimHash, tokenHash, hello, push, expires } = await client.hGetAll(
        key('channel', id),
      );
      if (!user || !claimHash) return undefined;
      return {
        user,
        claimHash,
        tokenHash,
        hello,
        push,
        expires: expires ? Number(expires) : undefined,
      };
    },
    channelIds: (user) => run('channelIds', user),
    claim: (id, claimHash, { tokenHash, hello }) => run('claim', id, claimHash, tokenHash, hello),
    setPush: (id, endpoint) => run('setChannelField', id, 'push', endpoint),
    async pushResult(id) {
      const result = await client.hGet(key('channel', id), 'pushResult');
      return result ? (JSON.parse(result) as PushResult) : undefined;
    },
    setPushResult: (id, result) => run('setChannelField', id, 'pushResult', JSON.stringify(result)),
    deleteChannel: (user, id) => run('deleteChannel', user, id),

    putNotice: (user, channel, { id, box, expires }) =>
      run('putNotice', user, channel, id, box, expires),
    notices: async (user, channel) =>
      (await run<[string, string, string][]>('notices', user, channel)).map(
        ([id, box, expires]) => ({ id, box, expires: Number(expires) }),
      ),
    deleteNotice: (user, channel, id) => run('deleteNotice', user, channel, id),

    submit: (user, id, { digest, expires, bytes, boxes }) =>
      run(
        'submit',
        user,
        id,
        digest,
        expires,
        bytes,
        JSON.stringify(boxes.map(([to]) => to)),
        ...boxes.flat(),
      ),
    async request(user, id) {
      const [expires, channels, answer] = await client.hmGet(key('request', user, id), [
        'expires',
        'channels',
        'answer',
      ]);
      if (!channels) return undefined;
      return {
        expires: Number(expires),
        channels: JSON.parse(channels) as string[],
        answer: answer ? (JSON.parse(answer) as Answered) : undefined,
      };
    },
    answer: (user, id, answer) => run('answer', user, id, JSON.stringify(answer)),
    withdraw: (user, id) => run('withdraw', user, id),
    pending: async (user, channel) =>
      (await run<[string, string, string][]>('pending', user, channel)).map(
        ([id, expires, bytes]) => ({ id, expires: Number(expires), bytes: Number(bytes) }),
      ),
    box: async (user, id, channel) =>
      (await client.hGet(key('request', user, id), `box:${channel}`)) ?? undefined,

    async announce(topics) {
      await client.publish(key('wake'), topics.join(' '));
    },
    async check() {
      await client.ping();
    },
    close: () => Promise.resolve(disconnect()),
  };
}
