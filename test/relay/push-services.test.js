// Pure functions: no address here is ever called.
import assert from 'node:assert/strict';
import {
  contactOf,
  endsSubscription,
  isPushEndpoint,
  reasonOf,
} from '../../src/relay/push-services.ts';
import { Vapid } from '../../src/relay/vapid.ts';
import { claimsOf } from './push-service.js';

describe('push services', () => {
  it('are told from addresses that look like them', () => {
    const accepted = [
      'https://fcm.googleapis.com/fcm/send/a',
      'https://fcm.googleapis.com/preprod/wp/a',
      'https://jmt17.google.com/fcm/send/a',
      'https://web.push.apple.com/a',
      'https://updates.push.services.mozilla.com/wpush/v2/a',
      'https://wns2-db5p.notify.windows.com/w/?token=a',
      'https://push.example/a',
    ];
    const refused = [
      'http://fcm.googleapis.com/a',
      'https://fcm.googleapis.com.example/a',
      'https://fcm.googleapis.com@other.example/a',
      'https://fcm.googleapis.com:8443/a',
      'https://jmt17.google.com/fcm/send/../../other',
      'https://www.google.com/fcm/send/a',
      'http://push.example/a',
    ];
    assert.deepEqual(
      [...accepted, ...refused].filter((endpoint) => isPushEndpoint(endpoint, ['push.example'])),
      accepted,
    );
  });

  it('get a contact with a public name', () => {
    assert.equal(
      contactOf('https://laptop.tail1.ts.net:8443/relay'),
      'https://laptop.tail1.ts.net',
    );
    const hosts = [
      'localhost:7477',
      'mac.local',
      'mac.local.',
      'nas',
      'nas.home.arpa',
      'a.invalid',
      '192.0.2.1',
      '[::1]',
    ];
    for (const url of [
      undefined,
      'http://relay.example.com',
      ...hosts.map((host) => `https://${host}`),
    ]) {
      assert.equal(contactOf(url), 'mailto:relay@example.com', url);
    }
  });

  it('each get one token until near its end, and a new one for a new key', async () => {
    let stored;
    const vapid = new Vapid(
      { setting: async (_name, initial) => (stored ??= initial) },
      contactOf(),
    );
    const start = Date.now();
    const after = (hours, origin = 'https://one.example') =>
      vapid.authorization(origin, start + hours * 3_600_000);
    const claims = async (header) => claimsOf(header, (await vapid.keys()).publicKey);

    const first = await after(0);
    assert.equal(await after(10.9), first);
    assert.equal((await claims(await after(0, 'https://two.example'))).aud, 'https://two.example');
    assert.equal((await claims(await after(11))).exp - (await claims(first)).exp, 11 * 3600);

    stored = JSON.stringify(await new Vapid({ setting: async (_name, keys) => keys }).keys());
    assert.equal((await claims(await after(11))).aud, 'https://one.example');
  });

  const endpoint = 'https://push.example/w/short-secret?token=AbCdEfGh12%2bIjKlMnOp34';
  const refusals = [
    [403, '{"reason":"BadJwtToken"}', ': BadJwtToken.'],
    [400, '{"reason":"VapidPkHashMismatch"}', ': VapidPkHashMismatch.', 'ends'],
    [
      410,
      '{"code":410,"errno":106,"message":"No such subscription"}',
      ': No such subscription.',
      'ends',
    ],
    [404, '', '.', 'ends'],
    [
      400,
      '<HTML>\n<TITLE>UnauthorizedRegistration</TITLE>\n</HTML>',
      ': UnauthorizedRegistration.',
    ],
    [429, 'slow\r\n\u001bdown.\n', ': slow down.'],
    [400, `bad ${endpoint} short-secret AbCdEfGh12+IjKlMnOp34`, ': bad … … …+….'],
  ];
  for (const [status, body, said, ends] of refusals) {
    it(`say why with ${status} ${JSON.stringify(body)}`, () => {
      const refusal = { status, body, headers: new Headers() };
      assert.equal(reasonOf(refusal, endpoint), `push.example answered ${status}${said}`);
      assert.equal(endsSubscription(refusal), ends !== undefined);
    });
  }

  it('may say why in a header', () => {
    const headers = new Headers({ 'X-WNS-Error-Description': 'Channel expired' });
    assert.equal(
      reasonOf({ status: 410, body: '', headers }, endpoint),
      'push.example answered 410: Channel expired.',
    );
  });
});
