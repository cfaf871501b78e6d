import { readFields, textOf } from './body.ts';
import { LIMITS } from './limits.ts';
import { noChannel } from './refusals.ts';
import type { Routes, Services } from './route.ts';
import { channelTopic } from './wakeups.ts';

export const noticeRoutes = ({ store, access }: Services): Routes => ({
  async 'PUT /v1/channels/ID/notices/ID'(call) {
    const user = await access.user(call);
    const [channel, id] = call.ids;
    const box = textOf(await readFields(call.request, user), 'box');
    const expires = Date.now() + LIMITS.noticeSeconds * 1000;

    const outcome = await store.putNotice(user, channel, { id, box, expires });
    if (outcome === 'gone') throw noChannel();
    await store.announce([channelTopic(channel)]);
    return [204];
  },

  async 'DELETE /v1/channels/ID/notices/ID'(call) {
    const { user } = await access.phone(call);
    const [channel, id] = call.ids;

    await store.deleteNotice(user, channel, id);
    await store.announce([channelTopic(channel)]);
    return [204];
  },
});
