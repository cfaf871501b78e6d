import { generateVAPIDKeys, getVapidHeaders, type VapidKeys } from 'web-push';
import { LIMITS } from './limits.ts';
import { Buckets } from './meters.ts';
import type { Store } from './store.ts';

/** The hosts of the push services of Chrome, Safari, Firefox and Edge. */
const SERVICES =
  /^(fcm\.googleapis\.com|[\w.-]+\.push\.apple\.com|[\w.-]+\.push\.services\.mozilla\.com|[\w.-]+\.notify\.windows\.com)$/;
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];
const PATIENCE_MS = 10_000;

/** A phone chooses its endpoint, so without this it could have the relay call any address. */
export function isPushEndpoint(endpoint: string, namedHosts: readonly string[]): boolean {
  if (!URL.canParse(endpoint)) return false;
  const { protocol, host, hostname, username, password } = new URL(endpoint);
  if (username || password) return false;
  if (protocol === 'http:') {
    return (
      LOOPBACK.includes(hostname) && (namedHosts.includes(host) || namedHosts.includes(hostname))
    );
  }
  return protocol === 'https:' && (SERVICES.test(host) || namedHosts.includes(host));
}

export interface Pusher {
  key: string;
  accepts(endpoint: string): boolean;
  /** Sends a push with no payload, in the background. */
  notify(channel: string, endpoint: string, seconds: number): void;
}

export async function createPusher(
  store: Store,
  namedHosts: readonly string[],
  publicUrl: string | undefined,
  warn: (error: unknown) => void,
): Promise<Pusher> {
  const { publicKey, privateKey } = JSON.parse(
    await store.setting('vapid', JSON.stringify(generateVAPIDKeys())),
  ) as VapidKeys;
  const contact = publicUrl?.startsWith('https:') ? publicUrl : 'mailto:relay@example.com';
  const rate = new Buckets(LIMITS.pushes);
  const accepts = (endpoint: string): boolean => isPushEndpoint(endpoint, namedHosts);

  async function send(channel: string, endpoint: string, seconds: number): Promise<void> {
    const { origin } = new URL(endpoint);
    const { Authorization } = getVapidHeaders(origin, contact, publicKey, privateKey, 'aes128gcm');
    const response = await fetch(endpoint, {
      method: 'POST',
      headers: { Authorization, TTL: String(Math.ceil(seconds)), Urgency: 'high' },
      redirect: 'manual',
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    await response.body?.cancel();
    if (response.status === 404 || response.status === 410) {
      if ((await store.channel(channel))?.push === endpoint) await store.setPush(channel, '');
    } else if (!response.ok) throw new Error(`status ${response.status}`);
  }

  return {
    key: publicKey,
    accepts,
    notify(channel, endpoint, seconds) {
      if (!accepts(endpoint) || !rate.take(channel)) return;
      send(channel, endpoint, seconds).catch((error: Error) =>
        warn(`a push to ${new URL(endpoint).host} failed: ${error.message}`),
      );
    },
  };
}
