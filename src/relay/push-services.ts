// What the push services of browsers want, and how they say no. Nothing here calls one.
import { isIP } from 'node:net';
import { clip } from '../core/base/wording.ts';
import { isObject } from './body.ts';

const SERVICES: { host: RegExp; path?: string }[] = [
  // Chrome, and most browsers that are built on it.
  { host: /^fcm\.googleapis\.com$/ },
  // Chromium outside its stable channel. The host serves other things too.
  { host: /^jmt17\.google\.com$/, path: '/fcm/send/' },
  { host: /^[\w.-]+\.push\.apple\.com$/ },
  { host: /^[\w.-]+\.push\.services\.mozilla\.com$/ },
  // Edge on Windows.
  { host: /^[\w.-]+\.notify\.windows\.com$/ },
];
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];
const PRIVATE_NAME =
  /(^|\.)(localhost|local|localdomain|internal|lan|home|corp|arpa|test|invalid|example)$/;
const NO_CONTACT = 'mailto:relay@example.com';
const REASON_LENGTH = 160;

/** A phone chooses its endpoint, so without this it could have the relay call any address. */
export function isPushEndpoint(endpoint: string, namedHosts: readonly string[]): boolean {
  if (!URL.canParse(endpoint)) return false;
  const { protocol, host, hostname, pathname, username, password } = new URL(endpoint);
  if (username || password) return false;
  if (protocol === 'http:') {
    return (
      LOOPBACK.includes(hostname) && (namedHosts.includes(host) || namedHosts.includes(hostname))
    );
  }
  const isKnown = SERVICES.some(
    (service) => service.host.test(host) && pathname.startsWith(service.path ?? '/'),
  );
  return protocol === 'https:' && (isKnown || namedHosts.includes(host));
}

/** A token's subject. Apple answers BadJwtToken to one whose host is not a public name. */
export function contactOf(publicUrl: string | undefined): string {
  if (!publicUrl?.startsWith('https:')) return NO_CONTACT;
  const name = new URL(publicUrl).hostname.replace(/\.$/, '');
  const isPublic = name.includes('.') && !isIP(name) && !PRIVATE_NAME.test(name);
  return isPublic ? `https://${name}` : NO_CONTACT;
}

export interface PushRefusal {
  status: number;
  headers: Headers;
  body: string;
}

/** WNS explains in a header, Apple in `reason`, Mozilla in `message`, and FCM in text or HTML. */
function explanationOf({ headers, body }: PushRefusal): string {
  const header = headers.get('x-wns-error-description');
  if (header) return header;
  try {
    const fields: unknown = JSON.parse(body);
    const said = isObject(fields) && (fields.reason ?? fields.message);
    return typeof said === 'string' ? said : body;
  } catch {
    return /<title>([^<]*)/i.exec(body)?.[1] ?? body;
  }
}

/** Whoever knows an endpoint's path can push to it, and a service may quote it or our token. */
function withoutSecrets(text: string, endpoint: string): string {
  const { pathname, search } = new URL(endpoint);
  const secret = pathname + search;
  const isSecret = (word: string): boolean => word.length >= 32 || secret.includes(word);
  return text
    .replace(/\S*[/%]\S*/g, '…')
    .replace(/[\w-]{8,}/g, (word) => (isSecret(word) ? '…' : word));
}

/** One sentence, which is safe to log and to show. */
export function reasonOf(refusal: PushRefusal, endpoint: string): string {
  const oneLine = explanationOf(refusal)
    .replace(/[\s\p{C}]+/gu, ' ')
    .trim();
  const said = clip(withoutSecrets(oneLine, endpoint), REASON_LENGTH).replace(/\.$/, '');
  const answered = `${new URL(endpoint).host} answered ${refusal.status}`;
  return said ? `${answered}: ${said}.` : `${answered}.`;
}

/** Whether only a new subscription can help: this one has ended, or was made for another key. */
export const endsSubscription = (refusal: PushRefusal): boolean =>
  refusal.status === 404 ||
  refusal.status === 410 ||
  explanationOf(refusal) === 'VapidPkHashMismatch';
