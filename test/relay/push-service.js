// A push service on loopback, which holds a sender to RFC 8030, 8291 and 8292.
import assert from 'node:assert/strict';
import {
  createDecipheriv,
  createECDH,
  createPublicKey,
  hkdfSync,
  randomBytes,
  verify,
} from 'node:crypto';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen, newId } from './support.js';

const bytes = (text) => Buffer.from(text, 'base64url');

/** The claims of a VAPID header that was signed with this key. */
export function claimsOf(authorization, key) {
  const [, head, claims, signature, given] = /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), k=(.+)$/.exec(
    authorization,
  );
  assert.equal(given, key);
  assert.equal(JSON.parse(bytes(head)).alg, 'ES256');

  const [x, y] = [1, 33].map((at) => bytes(key).toString('base64url', at, at + 32));
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const signed = Buffer.from(`${head}.${claims}`);
  assert.ok(
    verify('sha256', signed, { key: publicKey, dsaEncoding: 'ieee-p1363' }, bytes(signature)),
  );
  return JSON.parse(bytes(claims));
}

/** What a browser does with a payload. */
function decrypt(body, { curve, auth }) {
  const [salt, sender, record] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
  const info = Buffer.concat([Buffer.from('WebPush: info\0'), curve.getPublicKey(), sender]);
  const secret = hkdfSync('sha256', curve.computeSecret(sender), auth, info, 32);
  const derive = (name, length) =>
    Buffer.from(hkdfSync('sha256', secret, salt, `Content-Encoding: ${name}\0`, length));

  const cipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12));
  cipher.setAuthTag(record.subarray(-16));
  const padded = Buffer.concat([cipher.update(record.subarray(0, -16)), cipher.final()]);
  return padded.toString('utf8', 0, padded.lastIndexOf(2));
}

export async function startPushService() {
  const subscriptions = new Map();

  function accept({ headers }, body, subscription) {
    const { aud, exp, sub } = claimsOf(headers.authorization, subscription.key);
    const secondsLeft = exp - Date.now() / 1000;
    assert.equal(aud, origin);
    assert.ok(secondsLeft > 0 && secondsLeft <= 24 * 3600);
    assert.match(sub, /^(mailto:|https:)/);
    assert.doesNotMatch(sub, /localhost|\.local\b/);
    assert.match(headers.ttl, /^[1-9]\d*$/);
    assert.equal(headers['content-length'], String(body.length));
    assert.equal(headers['content-encoding'], body.length ? 'aes128gcm' : undefined);
    return { headers, key: subscription.key, data: body.length ? decrypt(body, subscription) : '' };
  }

  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const subscription = subscriptions.get(origin + request.url);
    service.calls += 1;
    if (!subscription) return response.writeHead(410).end('push subscription has expired.\n');
    if (service.refusal) return service.refusal(response, request);
    try {
      const push = accept(request, body, subscription);
      service.pushes.push(push);
      service.onPush?.(push);
      return response.writeHead(201).end();
    } catch {
      return response.writeHead(403).end('{"reason":"BadJwtToken"}');
    }
  });
  const host = `127.0.0.1:${await listen(server)}`;
  const origin = `http://${host}`;

  const service = {
    host,
    calls: 0,
    pushes: [],
    /** Gives what PushSubscription.toJSON does. */
    subscribe(key) {
      const [endpoint, curve, auth] = [
        `${origin}/send/${newId()}`,
        createECDH('prime256v1'),
        randomBytes(16),
      ];
      subscriptions.set(endpoint, { key, curve, auth });
      return {
        endpoint,
        keys: { p256dh: curve.generateKeys('base64url'), auth: auth.toString('base64url') },
      };
    },
    endSubscriptions: () => subscriptions.clear(),
    close: () => server.close().closeAllConnections(),
  };
  return service;
}
