import { newExchangeKeys, newSigningKeys } from '../approval/crypto.ts';
import { startComputers } from './computers.ts';
import { byId, tell } from './dom.ts';
import { loadHistory } from './history.ts';
import { startPairing } from './invitation.ts';
import { startQueue } from './queue.ts';

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

/** Returns the reason if the page cannot work here. */
async function start(): Promise<string | undefined> {
  if (window.top !== window) {
    return 'Grantwatch does not run inside another page. Open it in a tab of its own.';
  }
  if (!isSecureContext) {
    return 'This page needs HTTPS: browsers offer no encryption to pages at a plain http:// address. Give the relay an HTTPS address that this phone trusts, and pair again.';
  }
  if (!(await succeeds(Promise.all([newExchangeKeys(), newSigningKeys()])))) {
    return 'This browser lacks the encryption that Grantwatch needs (X25519 and Ed25519). Use Safari 17, Chrome 137, Firefox 130 or later.';
  }
  if (!(await succeeds(loadHistory().then(startComputers)))) {
    return 'This browser does not let Grantwatch keep its keys. Allow site data for this page, or leave private browsing.';
  }
  startQueue();
  startPairing();
  if ('serviceWorker' in navigator) {
    navigator.serviceWorker.register('worker.js').catch(reportError);
  }
  return undefined;
}

void start().then((obstacle) => tell(byId('obstacle'), obstacle));
