// Pairing. The link's fragment holds a secret that the relay never sees, and the shared key depends
// on it and on both public keys.
import {
  type KeyPair,
  agree,
  boxKey,
  fromBase64,
  hkdf,
  newExchangeKeys,
  newSigningKeys,
  publicPart,
  randomToken,
  seal,
  sha256,
  unseal,
} from './crypto.ts';
import { type PhoneKeys, keyIdOf } from './harp.ts';
import type { Claim } from './routes.ts';

export interface Invitation {
  /** Without a slash at the end. */
  relay: string;
  channel: string;
  secret: string;
  /** The computer's X25519 key. */
  key: string;
  computer: string;
  /** A `paired` notice will follow. A computer or a relay of 0.2.0 has none. */
  confirms?: boolean;
}

interface Hello {
  name: string;
  signingKey: string;
  /** The ids of the phone's keys for this relay. A pairing with one of them is replaced. */
  earlierKeyIds?: string[];
}

const FIELDS = ['relay', 'channel', 'secret', 'key', 'computer'] as const;

export function linkTo(page: string, { confirms, ...invitation }: Invitation): string {
  const fields = new URLSearchParams({ v: '1', ...invitation });
  if (confirms) fields.set('confirms', '1');
  return `${page}#${fields.toString()}`;
}

export function invitationIn(link: string): Invitation | undefined {
  const fields = new URLSearchParams(link.trim().split('#')[1] ?? '');
  const relay = fields.get('relay') ?? '';
  const isWhole =
    fields.get('v') === '1' &&
    FIELDS.every((name) => fields.get(name)) &&
    /^https?:\/\//.test(relay) &&
    URL.canParse(relay);
  if (!isWhole) return undefined;

  const given = Object.fromEntries(FIELDS.map((name) => [name, fields.get(name)]));
  return { ...(given as unknown as Invitation), confirms: fields.has('confirms') };
}

/** Shows the relay that the phone has seen the link, and tells it nothing of the secret. */
export const claimTokenOf = ({ secret, channel }: Invitation): Promise<string> =>
  hkdf(fromBase64(secret), new Uint8Array(), `grantwatch 1 claim ${channel}`);

const sharedKey = async (
  { secret, channel, key }: Invitation,
  phoneKey: string,
  ours: KeyPair,
  theirs: string,
): Promise<string> =>
  hkdf(
    await agree(ours, theirs),
    fromBase64(secret),
    `grantwatch 1 box ${channel} ${key} ${phoneKey}`,
  );

/** The phone's side: what it keeps, and the claim that it sends. */
export async function acceptInvitation(
  invitation: Invitation,
  name: string,
  earlierKeyIds: string[] = [],
): Promise<{ keys: PhoneKeys; token: string; claim: Claim }> {
  const exchange = await newExchangeKeys();
  const signing = await newSigningKeys();
  const token = randomToken();
  const phoneKey = await publicPart(exchange);
  const signingKey = await publicPart(signing);

  const box = await boxKey(await sharedKey(invitation, phoneKey, exchange, invitation.key));
  const sealed = await seal(box, 'hello', { name, signingKey, earlierKeyIds } satisfies Hello);
  const hello = `${phoneKey}.${sealed}`;
  return {
    keys: { box, signing: signing.privateKey, signerKeyId: await keyIdOf(signingKey) },
    token,
    claim: { tokenHash: await sha256(token), hello },
  };
}

/** The computer's side. Throws unless the hello is from somebody who has seen the link. */
export async function openHello(
  invitation: Invitation,
  exchange: KeyPair,
  hello: string,
): Promise<Hello & { boxKey: string }> {
  const [phoneKey = '', box = ''] = hello.split('.');
  const raw = await sharedKey(invitation, phoneKey, exchange, phoneKey);
  const opened = (await unseal(await boxKey(raw), 'hello', box)) as Hello;
  const { name, signingKey, earlierKeyIds } = opened;
  return { name, signingKey, earlierKeyIds, boxKey: raw };
}

/** The start of a key's id, as both sides show it. */
export const fingerprint = (keyId: string): string =>
  keyId.slice(0, 16).replace(/(.{4})(?!$)/g, '$1 ');
