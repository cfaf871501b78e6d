// The computer's side of pairing.
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type KeyPair,
  newExchangeKeys,
  publicPart,
  randomToken,
  sha256,
} from '../../../approval/crypto.ts';
import { keyIdOf } from '../../../approval/harp.ts';
import { type Invitation, claimTokenOf, linkTo, openHello } from '../../../approval/pairing.ts';
import { type Claimed, type NewChannel, PAIRING_SECONDS } from '../../../approval/routes.ts';
import { clip } from '../../../core/base/wording.ts';
import { isLoopback } from '../../../core/hazards/server-risk.ts';
import { reveal } from '../../../core/secrets/mask.ts';
import { UserError } from '../../../workspace/errors.ts';
import { withWriteLock } from '../../../workspace/write-lock.ts';
import { type Phone, type Relay, addPhone, signedIn } from './account.ts';
import { RelayError, callRelay } from './client.ts';
import { sendNotice } from './notices.ts';
import {
  type PendingRemoval,
  cancelRemoval,
  finishRemovals,
  noteCodeEnded,
  noteCodeShown,
  pendingRemovals,
  startRemovals,
} from './removals.ts';
import { listChannels } from './standing.ts';

export interface Paired {
  phone: Phone;
  /** The same phone's earlier pairings. */
  replaced: Phone[];
}

export interface Pairing {
  link: string;
  /** Why the link may not work from a phone. */
  warning?: string;
  /** Waits for a phone, keeps it, and switches the phones on. */
  finish(signal?: AbortSignal): Promise<Paired>;
}

const RETRY_MS = 250;
const CONFIRMING_MS = 5000;
const HTTPS_ADVICE =
  'Put HTTPS in front, such as "tailscale serve" or Caddy, and sign in at that address.';

function obstacleTo(address: string): string | undefined {
  const { protocol, hostname: host } = new URL(address);
  if (isLoopback(host)) {
    return `A phone cannot reach ${address}, which is on this computer alone. ${HTTPS_ADVICE}`;
  }
  return protocol === 'https:'
    ? undefined
    : `A phone cannot pair over ${address}: browsers offer encryption only over HTTPS. ${HTTPS_ADVICE}`;
}

async function helloOn(relay: Relay, channel: string, signal?: AbortSignal): Promise<string> {
  const deadline = Date.now() + PAIRING_SECONDS * 1000;
  while (Date.now() < deadline && !signal?.aborted) {
    try {
      const claimed = await callRelay<Claimed>(relay, 'GET', `/v1/channels/${channel}/claim`, {
        waits: true,
        signal,
      });
      if (claimed) return String(claimed.hello);
    } catch (error) {
      if (error instanceof RelayError && error.status === 404) break;
      if (!(error instanceof RelayError && error.mayPass)) throw error;
    }
    await sleep(RETRY_MS);
  }
  throw new UserError('No phone was paired, and the code is no longer good.');
}

function warningAbout(relay: Relay, page: string | undefined): string | undefined {
  const obstacle = obstacleTo(relay.url) ?? (page && obstacleTo(page));
  if (obstacle !== undefined) return obstacle;

  if (!(relay.ca ?? relay.insecure)) return undefined;
  return "The phone must trust the relay's certificate too, or its browser will refuse it.";
}

function pageAddress(relay: Relay, page: string | undefined): string {
  if (page === undefined) return `${relay.url}/`;
  return page.endsWith('.html') ? page : `${page}/`;
}

async function phoneThatSent(
  sealed: string,
  invitation: Invitation,
  exchange: KeyPair,
): Promise<{ phone: Phone; earlierKeyIds: unknown[] }> {
  const { earlierKeyIds, ...hello } = await openHello(invitation, exchange, sealed).catch(() => {
    throw new UserError(
      'What answered had not seen the code, so nothing was paired. The relay may be at fault.',
    );
  });
  const phone = {
    ...hello,
    channel: invitation.channel,
    name: clip(reveal(String(hello.name)), 60),
    keyId: await keyIdOf(hello.signingKey),
    pairedAt: new Date().toISOString(),
  };
  return { phone, earlierKeyIds: Array.isArray(earlierKeyIds) ? earlierKeyIds : [] };
}

function keep(home: string, relay: Relay, phone: Phone, earlierKeyIds: unknown[]): Paired {
  return withWriteLock(() => {
    const account = signedIn(home);
    if (account.relay.url !== relay.url || account.relay.token !== relay.token) {
      throw new UserError('The sign-in changed while the code was shown, so nothing was paired.');
    }

    const replaced = account.phones.filter(({ keyId }) => earlierKeyIds.includes(keyId));
    addPhone(home, phone);
    cancelRemoval(home, phone.channel);
    startRemovals(home, replaced);
    return { phone, replaced };
  });
}

/** If this fails, the phone says that it is not confirmed until its first request comes. */
async function confirm(relay: Relay, phone: Phone): Promise<void> {
  const signal = AbortSignal.timeout(CONFIRMING_MS);
  while (!signal.aborted) {
    try {
      return await sendNotice(relay, phone, phone.channel, { kind: 'paired' }, signal);
    } catch (error) {
      if (!(error instanceof RelayError && error.mayPass)) return;
    }
    await sleep(RETRY_MS);
  }
}

/** `page` is where the phone's page is hosted, if not on the relay. */
export async function startPairing(home: string, page?: string): Promise<Pairing> {
  const { relay } = signedIn(home);
  const [listed] = await Promise.all([listChannels(relay), finishRemovals(home)]);
  const exchange = await newExchangeKeys();
  const channel = randomToken(16);
  const invitation = {
    relay: relay.url,
    channel,
    secret: randomToken(),
    key: await publicPart(exchange),
    computer: hostname(),
    confirms: listed !== undefined,
  };

  const body: NewChannel = { claimHash: await sha256(await claimTokenOf(invitation)) };
  await callRelay(relay, 'PUT', `/v1/channels/${channel}`, { body });
  noteCodeShown(home, relay, channel);

  return {
    link: linkTo(pageAddress(relay, page), invitation),
    warning: warningAbout(relay, page),
    async finish(signal) {
      let paired: Paired;
      try {
        const sealed = await helloOn(relay, channel, signal);
        const { phone, earlierKeyIds } = await phoneThatSent(sealed, invitation, exchange);
        paired = keep(home, relay, phone, earlierKeyIds);
      } catch (error) {
        noteCodeEnded(home, relay, channel);
        throw error;
      } finally {
        await finishRemovals(home);
      }
      if (invitation.confirms) await confirm(relay, paired.phone);
      return paired;
    },
  };
}

/** It holds even if the relay is down. Returns the removals that the relay has yet to take. */
export async function unpair(home: string, gone: readonly Phone[]): Promise<PendingRemoval[]> {
  startRemovals(home, gone);
  await finishRemovals(home);
  return pendingRemovals(home);
}
