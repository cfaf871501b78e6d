// The browser's push subscriptions: one for each relay.
import { fromBase64, sha256 } from '../approval/crypto.ts';
import type { PushResult } from '../approval/routes.ts';
import { fetchPushKey, fetchPushState, isRefusal, sendEndpoint } from './client.ts';
import type { Computer } from './store.ts';

export interface Subscribed {
  /** One of those that share the subscription. */
  computer: Computer;
  registration: ServiceWorkerRegistration;
  subscription: PushSubscription;
  /** Whether it takes the place of one that the push service had ended. */
  isReplacement: boolean;
}

/** The browser could not subscribe, which is no fault of the relay. */
export class BrowserRefused extends Error {}

/** Nothing if there has been no push, or if the relay is too old to say. */
export async function lastPush(computer: Computer): Promise<PushResult | undefined> {
  try {
    return (await fetchPushState(computer)).last;
  } catch (error) {
    if (isRefusal(error, 404)) return undefined;
    throw error;
  }
}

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

async function subscribeWith(
  key: string,
  computers: [Computer, ...Computer[]],
): Promise<Subscribed> {
  const isReplacement = (await Promise.all(computers.map(lastPush))).some((last) => last?.gone);
  const registration = await registrationFor(key);
  const { pushManager } = registration;

  // The browser may not know that it has ended, and would hand out the same one again.
  if (isReplacement) await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey: fromBase64(key) })
    .catch((error: Error) => {
      throw new BrowserRefused(error.message);
    });

  await Promise.all(computers.map((computer) => sendEndpoint(computer, subscription.endpoint)));
  return { computer: computers[0], registration, subscription, isReplacement };
}

/** A relay that fails does not keep the others from their subscriptions. */
export async function subscribe(computers: Computer[]): Promise<Subscribed[]> {
  const byKey = new Map<string, [Computer, ...Computer[]]>();
  const lookups = computers.map(async (computer) => {
    const key = await fetchPushKey(computer);
    byKey.set(key, [computer, ...(byKey.get(key) ?? [])]);
  });
  await Promise.allSettled(lookups);

  const subscribed = await Promise.all([...byKey].map(([key, group]) => subscribeWith(key, group)));
  await Promise.all(lookups);
  return subscribed;
}
