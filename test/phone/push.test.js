// From the real hook and relay, through a local push service, to the page's real service worker.
/* global PushManager, document, newSubscription */
import assert from 'node:assert/strict';
import { openPhone, signIn } from '../relay/browser.js';
import { startPushService } from '../relay/push-service.js';
import { startRelay, stopAll } from '../relay/support.js';
import { until } from '../support/until.cjs';

/** Chromium would subscribe at Google, so this much of it is replaced. */
function subscribeLocally() {
  PushManager.prototype.getSubscription = async () => {
    const kept = JSON.parse(localStorage.getItem('subscription'));
    return (
      kept && {
        endpoint: kept.endpoint,
        toJSON() {
          return kept;
        },
        async unsubscribe() {
          localStorage.removeItem('subscription');
        },
      }
    );
  };
  PushManager.prototype.subscribe = async function ({ applicationServerKey }) {
    if (!(await this.getSubscription())) {
      localStorage.setItem('subscription', await newSubscription([...applicationServerKey]));
    }
    return this.getSubscription();
  };
}

describe('notifications on the phone', () => {
  let service, phone, laptop, deliver;

  const test = () => phone.press('Send a test notification');
  const notified = (body) =>
    until(`the notification "${body}"`, () =>
      phone.page.evaluate(async (body) => {
        const registrations = await navigator.serviceWorker.getRegistrations();
        const shown = await Promise.all(registrations.map((each) => each.getNotifications()));
        return shown.flat().some((notification) => notification.body === body);
      }, body),
    );

  before(async () => {
    service = await startPushService();
    const relay = await startRelay({ flags: ['--push-host', service.host] });
    laptop = signIn(relay.url, relay.token);
    phone = await openPhone();

    await phone.context.grantPermissions(['notifications']);
    await phone.context.exposeFunction('newSubscription', (key) =>
      JSON.stringify(service.subscribe(Buffer.from(key).toString('base64url'))),
    );
    await phone.context.addInitScript(subscribeLocally);

    const devtools = await phone.context.newCDPSession(phone.page);
    const registrations = [];
    devtools.on('ServiceWorker.workerRegistrationUpdated', (update) =>
      registrations.push(...update.registrations),
    );
    await devtools.send('ServiceWorker.enable');
    deliver = ({ data }) => {
      const { registrationId } = registrations.find(({ scopeURL }) => scopeURL.includes('/push/'));
      return devtools.send('ServiceWorker.deliverPushMessage', {
        origin: relay.url,
        registrationId,
        data,
      });
    };

    await phone.pairWith(laptop);
    await phone.sees('Notifications are on');
  });
  beforeEach(() => Object.assign(service, { refusal: undefined, onPush: deliver }));
  after(async () => {
    service.close();
    await phone?.close();
    await stopAll();
  });

  it('tell of a held call', async () => {
    const decision = laptop.forcePush();
    await notified('An agent is waiting for your answer.');
    await phone.press('Allow');
    assert.equal(await decision, 'allow');
  });

  it('can be tested, and the test has arrived only once the worker has it', async () => {
    service.onPush = undefined;
    await test();
    await phone.sees('has not reached this phone yet');
    await deliver(service.pushes.at(-1));
    await phone.sees('The test reached this phone');
    await notified('This is your test. Notifications work.');
  });

  it('are seen to fail, and why, until one works', async () => {
    service.refusal = (response) => response.writeHead(403).end('{"reason":"<b>BadJwtToken"}');
    const decision = laptop.forcePush();
    await phone.press('Deny');
    assert.equal(await decision, 'deny');

    await until('the open page to notice', async () => {
      await phone.page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
      return phone.page.getByRole('main').getByText('answered 403').isVisible();
    });
    await phone.page.reload();
    await phone.sees('answered 403: <b>BadJwtToken');

    service.refusal = undefined;
    await test();
    await phone.sees('The test reached this phone');
  });

  it('get a new subscription when the service has ended the old one', async () => {
    service.endSubscriptions();
    await test();
    await phone.sees('answered 410');
    await phone.page.reload();
    await phone.sees('on again with a new one');
    await test();
    await phone.sees('The test reached this phone');
  });

  it('stay on with a relay that cannot test them', async () => {
    await phone.page.route(/(push-state|test-push)$/, (route) => route.fulfill({ status: 404 }));
    await phone.page.reload();
    await phone.sees('Notifications are on');
    await test();
    await phone.sees('too old to send a test');
  });
});
