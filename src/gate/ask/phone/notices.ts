import { boxKey } from '../../../approval/crypto.ts';
import { type Notice, sealNotice } from '../../../approval/notices.ts';
import type { Phone, Relay } from './account.ts';
import { callRelay } from './client.ts';

/** Throws a `RelayError`: 404 if the channel is gone, or the relay is too old for notices. */
export async function sendNotice(
  relay: Relay,
  phone: Phone,
  id: string,
  notice: Notice,
  signal?: AbortSignal,
): Promise<void> {
  const box = await sealNotice(await boxKey(phone.boxKey), id, notice);
  const path = `/v1/channels/${phone.channel}/notices/${id}`;
  await callRelay(relay, 'PUT', path, { body: { box }, signal });
}
