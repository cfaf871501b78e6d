// Tells the phones how a call ended, and takes its request off the relay.
import type { Receipt } from '../../../approval/notices.ts';
import { type HeldCall, forget } from '../held.ts';
import { type Account, accountOf } from './account.ts';
import { RelayError, callRelay } from './client.ts';
import { sendNotice } from './notices.ts';

/** As long as a relay would keep the receipt. */
export const OWED_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * The relay's own refusal is final: the phone is gone, or the relay is too old for notices. A proxy
 * may say 404 too, while the relay behind it is down.
 */
const isDone = (exchange: Promise<unknown>): Promise<boolean> =>
  exchange.then(
    () => true,
    (error: unknown) => !(error instanceof RelayError && (error.mayPass || !error.refusal)),
  );

export async function closeRequest(
  { relay, phones }: Account,
  { channels, ...request }: HeldCall['requests'][number],
  end: NonNullable<HeldCall['end']>,
  signal?: AbortSignal,
): Promise<boolean> {
  const { requestId } = request;
  const receipt: Receipt = { kind: 'receipt', ...request, ...end };
  const sending = phones
    .filter(({ channel }) => channels.includes(channel))
    .map((phone) => isDone(sendNotice(relay, phone, requestId, receipt, signal)));

  // The receipts go first, so that a phone knows why its card leaves.
  const sent = await Promise.all(sending);
  const isWithdrawn = await isDone(
    callRelay(relay, 'DELETE', `/v1/requests/${requestId}`, { signal }),
  );
  return isWithdrawn && sent.every(Boolean);
}

/** Tries once. Returns whether nothing is owed any more for this call. */
export async function sendReceipts(
  home: string,
  held: HeldCall,
  signal?: AbortSignal,
): Promise<boolean> {
  const { requests, end } = held;
  if (!end || requests.length === 0) return true;

  const account = accountOf(home);
  if (account && Date.now() - Date.parse(end.endedAt) < OWED_MS) {
    const closing = requests.map((request) => {
      const ending = request === requests.at(-1) ? end.ending : ({ how: 'replaced' } as const);
      return closeRequest(account, request, { ...end, ending }, signal);
    });
    if ((await Promise.all(closing)).includes(false)) return false;
  }
  forget(home, held);
  return true;
}
