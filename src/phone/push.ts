// Web Push. A push is empty: it only says that there is something to fetch.
import { fromBase64, sha256 } from '../approval/crypto.ts';
import { Refused, explain, fetchPushKey, sendEndpoint } from './client.ts';
import { announce, byId, onPress, setEnabled } from './dom.ts';
import type { Computer } from './store.ts';

const isSupported =
  'serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window;

/**
 * A registration holds one subscription, for one key, so each relay's key has a scope of its own.
 */
async function registrationFor(key: string): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register('worker.js', {
    scope: `push/${(await sha256(key)).slice(0, 16)}/`,
  });
  const starting = registration.installing ?? registration.waiting;
  if (!registration.active && starting) {
    await new Promise<void>((resolve) => {
      starting.addEventListener('statechange', () => {
        if (registration.active || starting.state === 'redundant') resolve();
      });
    });
  }
  return registration;
}

async function subscribe(computer: Computer): Promise<void> {
  const key = await fetchPushKey(computer);
  const { pushManager } = await registrationFor(key);
  const { endpoint } = await pushManager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: fromBase64(key),
  });
  await sendEndpoint(computer, endpoint);
}

function show(message: string, isOffered: boolean): string {
  byId('notify-state').textContent = message;
  if (!isOffered && document.activeElement === byId('notify')) byId('notify-state').focus();
  byId('notify').hidden = !isOffered;
  return message;
}

/**
 * Subscribes for every computer if the user has agreed, since endpoints change. Returns what the
 * page now says.
 */
export async function renewPush(computers: Computer[]): Promise<string> {
  if (!computers.length) return show('', false);
  if (!isSupported) {
    return show(
      'This browser cannot notify you. On an iPhone, add this page to the Home Screen and pair from there.',
      false,
    );
  }
  if (Notification.permission === 'denied') {
    return show(
      'Notifications are blocked in this browser’s settings, so keep the page open.',
      false,
    );
  }
  if (Notification.permission === 'default') return show('', true);
  try {
    await Promise.all(computers.map(subscribe));
    return show('Notifications are on. They hold nothing of the request.', false);
  } catch (error) {
    const advice =
      error instanceof Refused ? explain(error) : 'Check your connection and try again.';
    return show(`Notifications could not be set up. ${advice}`, true);
  }
}

export function offerPush(computers: () => Computer[]): void {
  onPress(byId('notify'), async () => {
    setEnabled(byId('notify'), false);
    await Notification.requestPermission();
    announce(await renewPush(computers()));
    setEnabled(byId('notify'), true);
  });
}
