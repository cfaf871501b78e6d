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
import {
  type Invitation,
  claimTokenOf,
  fingerprint,
  linkTo,
  openHello,
} from '../../../approval/pairing.ts';
import { type Claimed, type NewChannel, PAIRING_SECONDS } from '../../../approval/routes.ts';
import { clip } from '../../../core/base/wording.ts';
import { isLoopback } from '../../../core/hazards/server-risk.ts';
import { reveal } from '../../../core/secrets/mask.ts';
import { UserError } from '../../../workspace/errors.ts';
import { type Phone, type Relay, addPhone, removePhones, signedIn } from './account.ts';
import { RelayError, callRelay } from './client.ts';

export interface Pairing {
  link: string;
  /** Why the link may not work from a phone. */
  warning?: string;
  /** Waits for a phone, keeps it, and switches the phones on. */
  finish(signal?: AbortSignal): Promise<Phone>;
}

const RETRY_MS = 250;
const HTTPS_ADVICE =
  'Put HTTPS in front, such as "tailscale serve" or Caddy, and sign in at that address.';

export const describePhone = ({ name, keyId, pairedAt }: Phone): string =>
  `${name}  ${fingerprint(keyId)}  paired ${pairedAt.slice(0, 10)}`;

function obstacleTo(address: string): string | undefined {
  const { protocol, hostname: host } = new URL(address);
  if (isLoopback(host)) {
    return `A phone cannot reach ${address}, which is on this computer alone. ${HTTPS_ADVICE}`;
  }
  return protocol === 'https:'
    ? undefined
    : `A phone cannot pair over ${address}: browsers offer encryption only over HTTPS. ${HTTPS_ADVICE}`;
}

const closeChannel = (relay: Relay, channel: string): Promise<unknown> =>
  callRelay(relay, 'DELETE', `/v1/channels/${channel}`).catch(() => undefined);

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
): Promise<Phone> {
  const hello = await openHello(invitation, exchange, sealed).catch(() => {
    throw new UserError(
      'What answered had not seen the code, so nothing was paired. The relay may be at fault.',
    );
  });
  return {
    ...hello,
    channel: invitation.channel,
    name: clip(reveal(String(hello.name)), 60),
    keyId: await keyIdOf(hello.signingKey),
    pairedAt: new Date().toISOString(),
  };
}

/** `page` is where the phone's page is hosted, if not on the relay. */
export async function startPairing(home: string, page?: string): Promise<Pairing> {
  const { relay } = signedIn(home);
  const exchange = await newExchangeKeys();
  const channel = randomToken(16);
  const invitation = {
    relay: relay.url,
    channel,
    secret: randomToken(),
    key: await publicPart(exchange),
    computer: hostname(),
  };

  const body: NewChannel = { claimHash: await sha256(await claimTokenOf(invitation)) };
  await callRelay(relay, 'PUT', `/v1/channels/${channel}`, { body });

  return {
    link: linkTo(pageAddress(relay, page), invitation),
    warning: warningAbout(relay, page),
    async finish(signal) {
      try {
        const sealed = await helloOn(relay, channel, signal);
        const phone = await phoneThatSent(sealed, invitation, exchange);
        addPhone(home, phone);
        return phone;
      } catch (error) {
        await closeChannel(relay, channel);
        throw error;
      }
    },
  };
}

/** Their keys are forgotten first, so it holds even if the relay is down. */
export async function unpair(home: string, gone: readonly Phone[]): Promise<void> {
  const account = signedIn(home);
  removePhones(home, gone);
  await Promise.all(gone.map(({ channel }) => closeChannel(account.relay, channel)));
}
