// What the page says about notifications, and its buttons to turn them on and to test them.
import { type PushResult, TEST_PUSH } from '../approval/routes.ts';
import { Refused, explain, isRefusal, sendTestPush } from './client.ts';
import { announce, byId, element, onPress, setEnabled } from './dom.ts';
import type { Computer } from './store.ts';
import { BrowserRefused, type Subscribed, lastPush, subscribe } from './subscription.ts';

const CHECK_MS = 30_000;

const isSupported =
  'serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window;

interface State {
  message: string;
  isProblem?: boolean;
  offers?: 'turning on' | 'a test';
}

const STATES = {
  unpaired: { message: '' },
  unsupported: {
    message:
      'This browser cannot notify you. On an iPhone, add this page to the Home Screen and pair from there.',
  },
  blocked: {
    message: 'Notifications are blocked in this browser’s settings, so keep the page open.',
  },
  off: { message: '', offers: 'turning on' },
  on: { message: 'Notifications are on. They hold nothing of the request.', offers: 'a test' },
  replaced: {
    message:
      'Notifications had stopped, as the push service ended this phone’s subscription. They are on again with a new one.',
    offers: 'a test',
  },
  testing: { message: 'Sending a test…', offers: 'a test' },
  testSent: {
    message: 'The push service took the test, but it has not reached this phone yet.',
    offers: 'a test',
  },
  testArrived: {
    message:
      'The test reached this phone. If no notification showed, check the phone’s own settings.',
    offers: 'a test',
  },
  relayTooOld: {
    message: 'This relay is too old to send a test. Its operator can update it.',
    offers: 'a test',
  },
} satisfies Record<string, State>;

const testButton = element('button', { type: 'button', hidden: '' }, 'Send a test notification');
let shown: State = STATES.unpaired;

function show(state: State): string {
  const line = byId('notify-state');
  line.textContent = state.message;
  line.className = state.isProblem ? 'problem' : 'soft note';
  for (const [button, offer] of [
    [byId('notify'), 'turning on'],
    [testButton, 'a test'],
  ] as const) {
    const isOffered = state.offers === offer;
    if (!isOffered && document.activeElement === button) line.focus();
    button.hidden = !isOffered;
  }
  shown = state;
  return state.message;
}

/** The state if any of these pushes failed. */
function failureAmong(results: (PushResult | undefined)[]): State | undefined {
  const failed = results.find((result) => result?.ok === false);
  if (!failed) return undefined;
  const advice = failed.gone
    ? 'Send a test to subscribe again.'
    : 'Until one works, keep this page open.';
  const when = new Date(failed.at).toLocaleString([], {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  return {
    message: `The last notification (${when}) failed. ${failed.reason ?? ''} ${advice}`,
    isProblem: true,
    offers: 'a test',
  };
}

function causeOf(error: unknown): string {
  if (error instanceof BrowserRefused) return `The browser refused: ${error.message}`;
  return error instanceof Refused ? explain(error) : 'Check your connection and try again.';
}

/** Tabs share the subscriptions, so only one at a time may replace them. */
const subscribeInTurn = async (computers: Computer[]): Promise<Subscribed[]> =>
  await navigator.locks.request('push', () => subscribe(computers));

async function renew(computers: Computer[]): Promise<State> {
  if (!computers.length) return STATES.unpaired;
  if (!isSupported) return STATES.unsupported;
  if (Notification.permission === 'denied') return STATES.blocked;
  if (Notification.permission === 'default') return STATES.off;
  try {
    const subscribed = await subscribeInTurn(computers);
    const failure = failureAmong(await Promise.all(computers.map(lastPush)));
    if (failure) return failure;
    return subscribed.some(({ isReplacement }) => isReplacement) ? STATES.replaced : STATES.on;
  } catch (error) {
    return {
      message: `Notifications could not be set up. ${causeOf(error)}`,
      isProblem: true,
      offers: 'turning on',
    };
  }
}

/**
 * Subscribes for every computer if the user has agreed, since endpoints change. Returns what the
 * page now says.
 */
export const renewPush = async (computers: Computer[]): Promise<string> =>
  show(await renew(computers));

async function sendTest(computers: Computer[]): Promise<State> {
  try {
    const results: PushResult[] = [];
    for (const { registration, subscription, computer } of await subscribeInTurn(computers)) {
      // An older worker would show the test as a request.
      await registration.update();
      const { p256dh = '', auth = '' } = subscription.toJSON().keys ?? {};
      results.push(await sendTestPush(computer, { p256dh, auth }));
    }
    // The push can be quicker than the relay's reply.
    return failureAmong(results) ?? (shown === STATES.testArrived ? shown : STATES.testSent);
  } catch (error) {
    if (isRefusal(error, 404)) return STATES.relayTooOld;
    return { message: `The test failed. ${causeOf(error)}`, isProblem: true, offers: 'a test' };
  }
}

/** Pushes can start to fail, or to work again, while the page is open. */
async function check(computers: Computer[]): Promise<void> {
  if (document.hidden || !shown.offers || shown === STATES.off || shown === STATES.testing) return;
  // The page's header already tells of a relay that cannot be reached.
  const results = await Promise.all(computers.map(lastPush)).catch(() => undefined);
  if (!results || !(shown.isProblem || failureAmong(results))) return;

  const before = shown.message;
  const message = await renewPush(computers);
  if (message !== before) announce(message);
}

function whilePressed(button: HTMLElement, work: () => Promise<string>): void {
  onPress(button, async () => {
    setEnabled(button, false);
    announce(await work());
    setEnabled(button, true);
  });
}

export function offerPush(computers: () => Computer[]): void {
  byId('notify').after(testButton);
  whilePressed(byId('notify'), async () => {
    await Notification.requestPermission();
    return renewPush(computers());
  });
  whilePressed(testButton, async () => {
    show(STATES.testing);
    return show(await sendTest(computers()));
  });

  new BroadcastChannel(TEST_PUSH).addEventListener('message', () => {
    if (shown === STATES.testing || shown === STATES.testSent) announce(show(STATES.testArrived));
  });
  setInterval(() => void check(computers()), CHECK_MS);
  document.addEventListener('visibilitychange', () => void check(computers()));
}
