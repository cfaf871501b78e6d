import type { Answered, PushResult } from '../approval/routes.ts';
import { connectToRedis } from './redis-connection.ts';
import { PREFIX, SCRIPTS } from './redis-scripts.ts';
import type { Store } from './store.ts';
import type { Wakeups } from './wakeups.ts';

const EVERY_TOPIC = '*';

const key = (...parts: string[]): string => PREFIX + parts.join(':');

/** `onChange` is called when Redis is back after an outage, and when a user has been removed. */
export async function openRedisStore(
  url: string,
  wakeups: Wakeups,
  warn: (error: unknown) => void,
  onChange: () => void = () => {},
): Promise<Store> {
  const noteChange = (): void => {
    wakeups.wake();
    onChange();
  };
  const { ask, close } = await connectToRedis(url, {
    channel: key('wake'),
    onMessage: (topics) =>
      topics === EVERY_TOPIC ? noteChange() : wakeups.wake(topics.split(' ')),
    onReturn: noteChange,
    onError: warn,
  });

  const run = async <T>(name: keyof typeof SCRIPTS, ...values: (string | number)[]): Promise<T> =>
    (await ask((redis) => redis.eval(SCRIPTS[name], { arguments: values.map(String) }))) as T;

  return {
    users: {
      async add(user) {
        await ask((redis) => redis.sAdd(key('users'), user));
      },
      enrol: (user) => run('enrol', user),
      has: async (user) => (await ask((redis) => redis.sIsMember(key('users'), user))) === 1,
      async remove(user) {
        const existed = (await ask((redis) => redis.sRem(key('users'), user))) === 1;
        if (existed) await ask((redis) => redis.publish(key('wake'), EVERY_TOPIC));
        return existed;
      },
    },
    async setting(name, initial) {
      await ask((redis) => redis.hSetNX(key('settings'), name, initial));
      return (await ask((redis) => redis.hGet(key('settings'), name))) ?? initial;
    },

    createChannel: (id, user, claimHash, expires) =>
      run('createChannel', id, user, claimHash, expires),
    async channel(id) {
      const { user, claimHash, tokenHash, hello, push, expires } = await ask((redis) =>
        redis.hGetAll(key('channel', id)),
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
      const result = await ask((redis) => redis.hGet(key('channel', id), 'pushResult'));
      return result ? (JSON.parse(result) as PushResult) : undefined;
    },
    setPushResult: (id, result) =>
      run('setChannelField', id, 'pushResult', result ? JSON.stringify(result) : ''),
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
      const [expires, channels, answer] = await ask((redis) =>
        redis.hmGet(key('request', user, id), ['expires', 'channels', 'answer']),
      );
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
      (await ask((redis) => redis.hGet(key('request', user, id), `box:${channel}`))) ?? undefined,

    async announce(topics) {
      await ask((redis) => redis.publish(key('wake'), topics.join(' ')));
    },
    async check() {
      await ask((redis) => redis.ping());
    },
    close: () => Promise.resolve(close()),
  };
}
