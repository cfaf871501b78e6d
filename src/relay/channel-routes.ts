import { type Channels, type Claimed, PAIRING_SECONDS } from '../approval/routes.ts';
import { hashOf, readFields, textOf } from './body.ts';
import { type Reply, waitOf } from './call.ts';
import { LIMITS } from './limits.ts';
import { Refused, conflict, noChannel } from './refusals.ts';
import type { Routes, Services } from './route.ts';
import { channelTopic } from './wakeups.ts';

export const channelRoutes = ({ store, access, wakeups }: Services): Routes => ({
  async 'GET /v1/channels'(call) {
    const ids = await store.channelIds(await access.user(call));
    const channels = await Promise.all(
      ids.toSorted().map(async (id) => ({
        id,
        claimed: Boolean((await store.channel(id))?.tokenHash),
        push: await store.pushResult(id),
      })),
    );
    return [200, { channels } satisfies Channels];
  },

  async 'PUT /v1/channels/ID'(call) {
    const user = await access.user(call);
    const claimHash = hashOf(await readFields(call.request, user), 'claimHash');
    const outcome = await store.createChannel(
      call.ids[0],
      user,
      claimHash,
      Date.now() + PAIRING_SECONDS * 1000,
    );
    if (outcome === 'conflict') throw conflict('Another channel has this id.');
    if (outcome === 'too-many') {
      throw new Refused(
        429,
        'too-many-channels',
        `A user may have ${LIMITS.channelsPerUser} pairings. Remove one first.`,
      );
    }
    return [201, {}];
  },

  async 'GET /v1/channels/ID/claim'(call) {
    const user = await access.user(call);
    const [id] = call.ids;
    return wakeups.poll<Reply>(channelTopic(id), waitOf(call), call.response, async () => {
      await access.confirm(user);
      const channel = await store.channel(id);
      if (channel?.user !== user) throw noChannel();
      return channel.hello
        ? { ready: true, value: [200, { hello: channel.hello } satisfies Claimed] }
        : { ready: false, value: [204], expires: channel.expires };
    });
  },

  async 'POST /v1/channels/ID/claim'(call) {
    const { user, claimHash } = await access.claimant(call);
    const fields = await readFields(call.request, user);
    const outcome = await store.claim(call.ids[0], claimHash, {
      tokenHash: hashOf(fields, 'tokenHash'),
      hello: textOf(fields, 'hello'),
    });
    if (outcome === 'gone') throw noChannel();
    if (outcome === 'conflict') throw conflict('This pairing code has been used.');
    await store.announce([channelTopic(call.ids[0])]);
    return [201, {}];
  },

  async 'DELETE /v1/channels/ID'(call) {
    await store.deleteChannel(await access.userOrPhone(call), call.ids[0]);
    await store.announce([channelTopic(call.ids[0])]);
    return [204];
  },
});
