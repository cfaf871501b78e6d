// The service worker: shows notifications, and keeps a copy of the page for when the connection is
// lost.
import { TEST_PUSH } from '../approval/routes.ts';

const worker = self as unknown as ServiceWorkerGlobalScope;

const PAGE = new URL('./', worker.location.href).href;
const FILES = ['', 'main.js', 'style.css', 'icon.svg', 'app.webmanifest'].map(
  (name) => PAGE + name,
);
const CACHE = `grantwatch ${PAGE}`;
const PATIENCE_MS = 4000;

/** The network comes first, so that a new version of the page is used at once. */
async function freshOrKept(url: string): Promise<Response> {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(url);
  try {
    const fresh = await fetch(url, {
      cache: 'no-cache',
      signal: kept && AbortSignal.timeout(PATIENCE_MS),
    });
    if (!fresh.ok) return kept ?? fresh;
    await cache.put(url, fresh.clone());
    return fresh;
  } catch {
    return kept ?? Response.error();
  }
}

async function openPage(): Promise<unknown> {
  const windows = await worker.clients.matchAll({ type: 'window', includeUncontrolled: true });
  return (
    windows.find(({ url }) => url.startsWith(PAGE))?.focus() ?? worker.clients.openWindow(PAGE)
  );
}

worker.addEventListener('install', (event) =>
  event.waitUntil(Promise.all([worker.skipWaiting(), ...FILES.map(freshOrKept)])),
);

worker.addEventListener('fetch', (event) => {
  const url = event.request.url.replace(/(index\.html)?([?#].*)?$/, '');
  if (event.request.method === 'GET' && FILES.includes(url)) event.respondWith(freshOrKept(url));
});

async function notify(isTest: boolean): Promise<void> {
  const options = {
    body: isTest
      ? 'This is your test. Notifications work.'
      : 'An agent is waiting for your answer.',
    icon: `${PAGE}icon.png`,
    tag: isTest ? 'test' : 'request',
    renotify: true,
  };
  await worker.registration.showNotification('Grantwatch', options);
  if (isTest) new BroadcastChannel(TEST_PUSH).postMessage('arrived');
}

worker.addEventListener('push', (event) =>
  event.waitUntil(notify(event.data?.text() === TEST_PUSH)),
);

worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openPage());
});
