import { type Delivered, ID, type Inbox, MAX_BODY_BYTES } from '../approval/routes.ts';
import { type Fields, isObject, readFields, textOf } from './body.ts';
import { type Call, type Reply, waitOf } from './call.ts';
import { LIMITS } from './limits.ts';
import { conflict, malformed, noRequest, overLimit, unauthorized } from './refusals.ts';
import type { Routes, Services } from './route.ts';
import type { Pending, Store, StoredNotice } from './store.ts';
import { sha256 } from './tokens.ts';
import { type Look, channelTopic, requestTopic } from './wakeups.ts';

/** More than a user can have, since a computer may still list phones that are gone. */
const MAX_BOXES = LIMITS.channelsPerUser * 2;

interface GivenRequest {
  seconds: number;
  boxes: [channel: string, box: string][];
}

function parseRequest({ seconds, boxes }: Fields): GivenRequest {
  if (typeof seconds !== 'number' || seconds <= 0 || seconds > LIMITS.requestSeconds) {
    throw malformed(`"seconds" must be above 0 and at most ${LIMITS.requestSeconds}.`);
  }
  if (
    !isObject(boxes) ||
    Object.keys(boxes).length > MAX_BOXES ||
    !Object.keys(boxes).every((id) => ID.test(id))
  ) {
    throw malformed(`"boxes" must map at most ${MAX_BOXES} channel ids to text.`);
  }
  return { seconds, boxes: Object.keys(boxes).map((id) => [id, textOf(boxes, id)]) };
}

/** Tells a request that is sent again from another with the same id. */
function digestOf({ seconds, boxes }: GivenRequest): string {
  const byChannel = boxes.toSorted(([a], [b]) => (a < b ? -1 : 1));
  return sha256(JSON.stringify([seconds, byChannel]));
}

function refuseUnlessStored(outcome: Awaited<ReturnType<Store['submit']>>): void {
  if (outcome === 'conflict') throw conflict('Another request has this id.');
  if (outcome === 'too-many') {
    throw overLimit(
      'too-many-requests',
      `The relay keeps at most ${LIMITS.requestsPerUser} requests for a user.`,
    );
  }
  if (outcome === 'too-large') {
    throw overLimit(
      'storage-full',
      `The relay keeps at most ${LIMITS.bytesPerUser} bytes of requests for a user.`,
    );
  }
}

function oldestThatFit(pending: Pending[]): Pending[] {
  let total = 0;
  return pending.filter(({ bytes }) => {
    total += bytes;
    return total <= LIMITS.inboxBytes;
  });
}

function announce(store: Store, user: string, id: string, channels: string[]): Promise<void> {
  return store.announce([requestTopic(user, id), ...channels.map(channelTopic)]);
}

async function submit({ store, access, pusher }: Services, call: Call): Promise<Reply> {
  const user = await access.user(call);
  const [id] = call.ids;
  const given = parseRequest(await readFields(call.request, user, MAX_BODY_BYTES));

  const found = await Promise.all(
    given.boxes.map(async ([to, box]) => ({ to, box, channel: await store.channel(to) })),
  );
  const own = found.filter(({ channel }) => channel?.user === user);

  const outcome = await store.submit(user, id, {
    digest: digestOf(given),
    expires: Date.now() + Math.ceil(given.seconds * 1000),
    bytes: own.reduce((sum, { box }) => sum + Buffer.byteLength(box), 0),
    boxes: own.map(({ to, box }) => [to, box]),
  });
  refuseUnlessStored(outcome);

  const channels = own.map(({ to }) => to);
  await announce(store, user, id, channels);
  for (const { to, channel } of own) {
    if (outcome === 'done' && channel?.push) pusher.notify(to, channel.push, given.seconds);
  }
  return [202, { channels } satisfies Delivered];
}

async function awaitAnswer({ store, access, wakeups }: Services, call: Call): Promise<Reply> {
  const user = await access.user(call);
  const [id] = call.ids;

  return wakeups.poll<Reply>(requestTopic(user, id), waitOf(call), call.response, async () => {
    await access.confirm(user);
    const request = await store.request(user, id);
    if (!request) throw noRequest();
    if (request.answer) return { ready: true, value: [200, request.answer] };
    return { ready: false, value: [204], expires: request.expires };
  });
}

async function withdraw({ store, access }: Services, call: Call): Promise<Reply> {
  const user = await access.user(call);
  const [id] = call.ids;

  const request = await store.request(user, id);
  await store.withdraw(user, id);
  await announce(store, user, id, request?.channels ?? []);
  return [204];
}

async function awaitInbox({ store, access, wakeups }: Services, call: Call): Promise<Reply> {
  const { user, tokenHash } = await access.phone(call);
  const [channel] = call.ids;

  async function look(): Promise<
    Look<{ version: string; pending: Pending[]; notices: StoredNotice[] }>
  > {
    await access.confirm(user);
    const current = await store.channel(channel);
    if (current?.tokenHash !== tokenHash) throw unauthorized();

    const pending = await store.pending(user, channel);
    const notices = await store.notices(user, channel);
    const content = [...pending, ...notices];
    // Made from the content, it means the same to every instance and after a restart.
    const version = sha256(JSON.stringify(content)).slice(0, 16);
    return {
      value: { version, pending, notices },
      ready: version !== call.query.get('seen'),
      expires: Math.min(...content.map(({ expires }) => expires)),
    };
  }

  const topic = channelTopic(channel);
  const { version, pending, notices } = await wakeups.poll(
    topic,
    waitOf(call),
    call.response,
    look,
  );
  const boxes = await Promise.all(
    oldestThatFit(pending).map(async ({ id }) => ({ id, box: await store.box(user, id, channel) })),
  );
  const requests = boxes.flatMap(({ id, box }) => (box ? [{ id, box }] : []));
  const inbox: Inbox = { version, requests };
  if (notices.length) inbox.notices = notices.map(({ id, box }) => ({ id, box }));
  return [200, inbox];
}

async function answer({ store, access }: Services, call: Call): Promise<Reply> {
  const { user } = await access.phone(call);
  const [channel, id] = call.ids;
  const box = textOf(await readFields(call.request, user), 'box');

  const request = await store.request(user, id);
  if (!request?.channels.includes(channel)) throw noRequest();

  const outcome = await store.answer(user, id, { channel, box });
  if (outcome === 'gone') throw noRequest();
  if (outcome === 'conflict') throw conflict('Another answer came first.');

  await announce(store, user, id, request.channels);
  return [202, {}];
}

export const requestRoutes = (services: Services): Routes => ({
  'PUT /v1/requests/ID': (call) => submit(services, call),
  'GET /v1/requests/ID/answer': (call) => awaitAnswer(services, call),
  'DELETE /v1/requests/ID': (call) => withdraw(services, call),
  'GET /v1/channels/ID/inbox': (call) => awaitInbox(services, call),
  'POST /v1/channels/ID/answers/ID': (call) => answer(services, call),
});
