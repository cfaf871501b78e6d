import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { isPosix, itOnPosix } from '../support/systems.js';
import { ask, newScratch, pair, startRelay, stopAll } from './support.js';

const DATA = '~/.grantwatch/relay';

function refusesToStart(scratch, flags, message) {
  const anyPort = flags.includes('--port') ? [] : ['--port', '0'];
  const { code, stderr } = scratch.run(['relay', ...anyPort, ...flags]);
  assert.match(stderr, message);
  assert.equal(code, 2);
}

describe('grantwatch relay', () => {
  afterEach(stopAll);

  it('serves the page on loopback under a strict policy, and the interface to any origin', async () => {
    const { url } = await startRelay();
    assert.match(url, /^http:\/\/127\.0\.0\.1:\d+$/);
    const page = await fetch(url);
    assert.match(
      page.headers.get('content-security-policy'),
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    assert.match(await page.text(), /<html/);
    for (const [name, status] of [
      ['main.js', 200],
      ['icon.png', 200],
      ['health', 200],
      ['..%2Frelay.cjs', 404],
    ]) {
      assert.equal((await fetch(`${url}/${name}`)).status, status);
    }
    assert.match(
      (await fetch(`${url}/v1/me`, { method: 'OPTIONS' })).headers.get(
        'access-control-allow-headers',
      ),
      /Authorization/,
    );
    assert.equal((await fetch(`${url}/v1/me`)).headers.get('access-control-allow-origin'), '*');
  });

  it('stores no token but its own, in a private file', async () => {
    const relay = await startRelay();
    const added = relay.addUser();
    const phone = await pair(relay, relay.as(added.token));
    const files = readdirSync(relay.scratch.path(DATA), { recursive: true })
      .map((name) => join(relay.scratch.path(DATA), name))
      .filter((path) => statSync(path).isFile());
    const holders = files.filter((path) =>
      [relay.token, added.token, phone.token].some((token) =>
        readFileSync(path, 'latin1').includes(token),
      ),
    );
    assert.deepEqual(holders, [relay.scratch.path(`${DATA}/token`)]);
    if (isPosix) assert.equal(statSync(holders[0]).mode & 0o777, 0o600);
    assert.equal(relay.stderr, '');
  });

  for (const signal of ['SIGINT', 'SIGTERM']) {
    itOnPosix(
      'Windows has no signals',
      `ends its polls and leaves no lock at ${signal}`,
      async () => {
        const relay = await startRelay();
        const { path } = await ask(relay.user, [await pair(relay)]);
        const poll = relay.user('GET', `${path}/answer?wait=25`);
        await relay.user('GET', `${path}/answer?wait=0.2`);
        assert.equal(await relay.stop(signal), 0);
        assert.equal((await poll).status, 204);
        assert.deepEqual(readdirSync(relay.scratch.path(DATA)).sort(), [
          'relay.db',
          'token',
          'users',
        ]);
      },
    );
  }

  it('refuses a folder or a port in use', async () => {
    const relay = await startRelay();
    refusesToStart(relay.scratch, [], /another relay \(process \d+\) is using/);
    refusesToStart(newScratch(), ['--port', new URL(relay.url).port], /port is in use/);
    assert.equal((await ask(relay.user, [await pair(relay)])).status, 202);
  });

  it('refuses a database from a newer version', () => {
    const scratch = newScratch();
    const database = new sqlite.Database(scratch.path('relay.db'));
    database.exec('PRAGMA user_version = 99');
    database.close();
    refusesToStart(scratch, ['--data', '.'], /newer Grantwatch/);
  });

  it('explains bad flags', () => {
    const scratch = newScratch();
    for (const flag of ['--port', '--url', '--redis', '--cert']) {
      refusesToStart(scratch, [flag, 'nonsense'], new RegExp(`^grantwatch: ${flag} `));
    }
  });

  it('serves HTTPS, and prints the public URL', async () => {
    const scratch = newScratch();
    const [cert, key] = [scratch.path('cert.pem'), scratch.path('key.pem')];
    execFileSync(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-subj',
        '/CN=relay',
        '-addext',
        'subjectAltName=IP:127.0.0.1',
        '-out',
        cert,
        '-keyout',
        key,
      ],
      { stdio: 'pipe' },
    );
    const relay = await startRelay({
      scratch,
      flags: ['--cert', cert, '--key', key, '--url', 'https://relay.example/'],
    });
    assert.equal(relay.url, 'https://relay.example');
    const [response] = await once(
      get(`${relay.listening}/health`, { ca: readFileSync(cert) }),
      'response',
    );
    assert.equal(response.resume().statusCode, 200);
  });
});
