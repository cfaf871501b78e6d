// Real relays and a real Redis, on loopback.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { caddy, redisServer } from '../../scripts/tools.mjs';
import { BINARY, Scratch } from '../support/scratch.js';
import { until } from '../support/until.cjs';

export const NO_REDIS = 'Redis has no build for Windows';
export const newId = () => randomBytes(16).toString('base64url');
export const sha256 = (text) => createHash('sha256').update(text).digest('hex');
export const refusal = ({ status, body }) => `${status} ${body?.code}`;
export const newScratch = () => new Scratch({}, { git: false });

const running = new Set();
process.on('exit', () => running.forEach(({ child }) => child.kill('SIGKILL')));
export const stopAll = () => Promise.all([...running].map((each) => each.stop('SIGKILL')));

export async function launch(program, args, options, ready) {
  const child = spawn(program, args, options);
  const closed = once(child, 'close').then(([code]) => {
    running.delete(started);
    return code;
  });
  const started = {
    child,
    closed,
    stdout: '',
    stderr: '',
    stop: (signal = 'SIGTERM') => {
      child.kill(signal);
      return closed;
    },
  };
  running.add(started);
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (text) => (started[stream] += text));
  }
  await until(`${program} to start`, () => ready.test(started.stdout) || !running.has(started));
  assert.match(started.stdout, ready, started.stderr);
  return started;
}

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server.address().port;
}

async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}

export async function startRedis({ port, folder = newScratch().base } = {}) {
  port ??= await freePort();
  const redis = await launch(
    redisServer(),
    [
      '--bind',
      '127.0.0.1',
      '--port',
      String(port),
      '--dir',
      folder,
      '--save',
      '',
      '--appendonly',
      'yes',
    ],
    {},
    /Ready to accept/,
  );
  return Object.assign(redis, { port, folder, url: `redis://127.0.0.1:${port}` });
}

/** Caddy with its defaults, on loopback and without a certificate. */
export async function startProxy(relay) {
  const [port, scratch] = [await freePort(), newScratch()];
  const url = `http://127.0.0.1:${port}`;
  scratch.write({
    Caddyfile: `{
      admin off
      log {
        output stdout
      }
    }
    ${url} {
      bind 127.0.0.1
      reverse_proxy ${relay.listening}
    }`,
  });
  const options = { cwd: scratch.project, env: scratch.env };
  await launch(caddy(), ['run'], options, /serving initial configuration/);
  return { url, as: callerOf(url) };
}

const callerOf = (url) => (token) => async (method, path, body) => {
  const response = await fetch(url + path, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
  const text = await response.text();
  return { status: response.status, body: text ? JSON.parse(text) : undefined };
};

export async function startRelay({
  scratch = newScratch(),
  storage = [],
  flags = [],
  port = 0,
} = {}) {
  const relay = await launch(
    process.execPath,
    [BINARY, 'relay', '--port', String(port), '--format', 'json', ...storage, ...flags],
    { env: scratch.env },
    /\n/,
  );
  const printed = JSON.parse(relay.stdout);
  const as = callerOf(printed.listening);
  return Object.assign(relay, printed, {
    scratch,
    storage,
    as,
    user: as(printed.token),
    addUser: () => scratch.json('relay', 'add-user', ...storage),
    restart: () => startRelay({ scratch, storage, flags, port: new URL(printed.listening).port }),
  });
}

export async function pair(relay, user = relay.user) {
  const [id, claimToken, token] = [newId(), newId(), newId()];
  const path = `/v1/channels/${id}`;
  assert.equal((await user('PUT', path, { claimHash: sha256(claimToken) })).status, 201);
  assert.equal(
    (
      await relay.as(claimToken)('POST', `${path}/claim`, {
        tokenHash: sha256(token),
        hello: 'hello',
      })
    ).status,
    201,
  );
  const on = (instance) => {
    const call = (method, rest, body) => instance.as(token)(method, path + rest, body);
    return {
      id,
      token,
      path,
      call,
      on,
      inbox: async (seen) =>
        (await call('GET', `/inbox${seen ? `?seen=${seen}&wait=25` : ''}`)).body,
      answer: (request, box = 'answer') => call('POST', `/answers/${request}`, { box }),
    };
  };
  return on(relay);
}

export async function ask(user, phones, { id = newId(), box = 'question', seconds = 600 } = {}) {
  const path = `/v1/requests/${id}`;
  return {
    id,
    path,
    ...(await user('PUT', path, {
      seconds,
      boxes: Object.fromEntries(phones.map((phone) => [phone.id, box])),
    })),
  };
}

/**
 * A poll that runs out its 25 s looks once more, so a test of a wake-up has to give up before that.
 */
export async function woken(poll) {
  let result;
  poll.then(
    (value) => (result = value),
    (error) => (result = error),
  );
  return until('a long poll to be woken', () => result);
}
