// The entry of the relay's own bundle.
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { type Server, createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { causeOf } from '../workspace/errors.ts';
import { Access } from './access.ts';
import { enrolFirstUser } from './first-user.ts';
import { createHandler } from './handler.ts';
import { Buckets } from './meters.ts';
import { loadPage } from './page.ts';
import { contactOf } from './push-services.ts';
import { Pusher } from './push.ts';
import { openRedisStore } from './redis-store.ts';
import { openSqliteStore } from './sqlite-store.ts';
import type { Users } from './store.ts';
import { HASH, newToken, retireToken, sha256 } from './tokens.ts';
import { userFiles } from './user-files.ts';
import { Vapid } from './vapid.ts';
import { Wakeups } from './wakeups.ts';

export interface Storage {
  data: string;
  redis?: string;
}

export interface RelayOptions extends Storage {
  host: string;
  port: number;
  publicUrl?: string;
  tls?: { cert: Buffer; key: Buffer };
  pushHosts: string[];
  log: (message: string) => void;
}

export interface Relay {
  /** Where it listens. */
  url: string;
  token: string;
  stop(): Promise<void>;
}

const TIMEOUTS = { headersTimeout: 15_000, requestTimeout: 60_000, keepAliveTimeout: 65_000 };
const BACKLOG = 4096;
const GRACE_MS = 2000;

function hostOf(address: string): string {
  if (address === '0.0.0.0' || address === '::') return '127.0.0.1';
  return address.includes(':') ? `[${address}]` : address;
}

function urlOf(server: Server, secure: boolean): string {
  const { address, port } = server.address() as AddressInfo;
  const scheme = secure ? 'https' : 'http';
  return `${scheme}://${hostOf(address)}:${port}`;
}

/** Logs each cause at most once a minute. */
function sparingly(log: RelayOptions['log']): (error: unknown) => void {
  const warnings = new Buckets({ burst: 1, perSecond: 1 / 60 });
  return (error) => {
    const cause = causeOf(error);
    if (warnings.take(cause)) log(cause);
  };
}

/** Lets the calls in progress finish, for a short while. */
async function drain(server: Server): Promise<void> {
  const idle = setInterval(() => server.closeIdleConnections(), 20);
  await new Promise((resolve) => {
    server.close(resolve);
    setTimeout(resolve, GRACE_MS).unref();
  });
  clearInterval(idle);
  server.closeAllConnections();
}

export async function startRelay({
  data,
  redis,
  host,
  port,
  publicUrl,
  tls,
  pushHosts,
  log,
}: RelayOptions): Promise<Relay> {
  const warn = sparingly(log);
  const page = loadPage(join(__dirname, 'phone'));
  const server = tls ? createTlsServer({ ...TIMEOUTS, ...tls }) : createServer(TIMEOUTS);
  const wakeups = new Wakeups();

  mkdirSync(data, { recursive: true, mode: 0o700 });
  let restore = (): Promise<unknown> => Promise.resolve();
  const store = redis
    ? await openRedisStore(redis, wakeups, warn, () => void restore().catch(warn))
    : openSqliteStore(data, wakeups, warn);

  try {
    const { token, users, keep } = await enrolFirstUser(data, store.users, warn);
    const vapid = new Vapid(store, contactOf(publicUrl));
    await vapid.keys();
    restore = () => Promise.all([keep(), vapid.keys()]);

    const pusher = new Pusher(store, vapid, pushHosts, warn);
    const services = { store, wakeups, pusher, restore, access: new Access(store, users) };

    server.on('request', createHandler(services, page, warn));
    await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
    server.on('error', warn);

    const stop = async (): Promise<void> => {
      wakeups.close();
      await drain(server);
      await store.close();
    };
    return { url: urlOf(server, tls !== undefined), token, stop };
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function withUsers<T>(
  { data, redis }: Storage,
  work: (users: Users) => Promise<T>,
): Promise<T> {
  if (!redis) return work(userFiles(data));
  const store = await openRedisStore(redis, new Wakeups(), () => {});
  return work(store.users).finally(() => store.close());
}

export async function addUser(storage: Storage): Promise<{ id: string; token: string }> {
  const token = newToken();
  await withUsers(storage, (users) => users.add(sha256(token)));
  return { id: sha256(token), token };
}

export async function removeUser(storage: Storage, id: string): Promise<boolean> {
  if (!HASH.test(id)) return false;
  return withUsers(storage, async (users) => {
    // The file goes first, or a running relay could put the user back from it.
    if (await users.has(id)) retireToken(storage.data, id);
    return users.remove(id);
  });
}
