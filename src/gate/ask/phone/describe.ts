// The phones' standing in words, the same for the command line and the editor.
import { fingerprint } from '../../../approval/pairing.ts';
import { clip } from '../../../core/base/wording.ts';
import type { Account, LostPhone, Phone } from './account.ts';
import type { PendingRemoval } from './removals.ts';
import type { Standing } from './standing.ts';

/** What each front door calls the things to do next. */
export interface Steps {
  pair: string;
  signOut: string;
}

/** With other phones left, a lost one is soon no news. */
const NEWS_MS = 7 * 24 * 60 * 60 * 1000;

export const describePhone = ({ name, keyId, pairedAt }: Phone): string =>
  `${name}  ${fingerprint(keyId)}  paired ${pairedAt.slice(0, 10)}`;

export const nameOf = ({ name, keyId }: Pick<Phone, 'name' | 'keyId'>): string =>
  `${name} (${fingerprint(keyId)})`;

export const describePending = (removal: PendingRemoval): string =>
  `Removal pending: ${nameOf(removal)} can no longer answer, but is not told until ${removal.relay} takes the removal. Grantwatch keeps trying.`;

const describeLost = (phone: LostPhone): string =>
  `${nameOf(phone)} is no longer paired: this computer was removed on the phone, or the relay lost the pairing.`;

export function lostPhones({ account }: Standing): LostPhone[] {
  const { lost = [], phones = [] } = account ?? {};
  if (phones.length === 0) return lost;
  return lost.filter(({ noticedAt }) => Date.now() - Date.parse(noticedAt) < NEWS_MS);
}

/** Why the latest push to the phone failed, if it did. */
export function pushFault({ pushes }: Standing, { channel }: Phone): string | undefined {
  const push = pushes.get(channel);
  if (push?.ok !== false) return undefined;
  return clip(String(push.reason ?? 'the relay gave no reason'), 200).replace(/\.$/, '');
}

function describePushes(standing: Standing): string[] {
  return (standing.account?.phones ?? []).flatMap((phone) => {
    const fault = pushFault(standing, phone);
    if (fault === undefined) return [];
    return `Pushes to ${nameOf(phone)} fail: ${fault}. It sees a call only while its page is open.`;
  });
}

function describeRoute({ relay, on, phones }: Account, standing: Standing, steps: Steps): string[] {
  const { connection } = standing;
  if (connection.state === 'refused') {
    return [
      `Not connected: the relay at ${relay.url} no longer accepts this computer's token, so no call reaches a phone.`,
      `If its user was removed, ${steps.signOut}, sign in with a new token, and pair again. If the relay is at fault, the pairings work again once it is put right.`,
    ];
  }
  if (phones.length === 0) {
    const wasLost = lostPhones(standing).length > 0;
    return wasLost
      ? [`No phone is paired, so held calls stay on this computer. To pair one, ${steps.pair}.`]
      : ['No phone is paired.'];
  }
  if (connection.state === 'unreachable') {
    return [
      `Could not check who is still paired. ${connection.cause}`,
      on
        ? 'The phones are switched on, but no held call reaches them until the relay answers.'
        : 'The phones are switched off.',
    ];
  }
  return [
    on ? `Held calls go to the phones through ${relay.url}.` : 'The phones are switched off.',
  ];
}

/** Where held calls go, after whatever is amiss. */
export function describeStanding(standing: Standing, steps: Steps): string[] {
  const { account, pending } = standing;
  return [
    ...describePushes(standing),
    ...lostPhones(standing).map(describeLost),
    ...pending.map(describePending),
    ...(account ? describeRoute(account, standing, steps) : ['No phone is paired.']),
  ];
}
