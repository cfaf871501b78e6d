import type { PushState } from '../approval/routes.ts';
import { readFields, textOf } from './body.ts';
import { Refused, conflict } from './refusals.ts';
import type { Routes, Services } from './route.ts';

export const pushRoutes = ({ store, access, pusher }: Services): Routes => ({
  'GET /v1/push-key': async () => [200, { key: await pusher.key() }],

  async 'PUT /v1/channels/ID/push'(call) {
    const { user, push } = await access.phone(call);
    const [id] = call.ids;
    const endpoint = textOf(await readFields(call.request, user), 'endpoint');

    const reason = pusher.objectionTo(endpoint);
    if (reason) {
      await store.setPushResult(id, { ok: false, at: Date.now(), reason });
      throw new Refused(400, 'unknown-push-service', reason);
    }
    if (endpoint !== push) {
      await store.setPushResult(id, undefined);
      await store.setPush(id, endpoint);
    }
    return [204];
  },

  async 'GET /v1/channels/ID/push-state'(call) {
    await access.phone(call);
    return [200, { last: await store.pushResult(call.ids[0]) } satisfies PushState];
  },

  async 'POST /v1/channels/ID/test-push'(call) {
    const { user, push } = await access.phone(call);
    const fields = await readFields(call.request, user);
    const keys = { p256dh: textOf(fields, 'p256dh'), auth: textOf(fields, 'auth') };
    if (!push) throw conflict('This phone has no push subscription.');
    return [200, await pusher.test(call.ids[0], push, keys)];
  },
});
