import { seal, sign } from '../approval/crypto.ts';
import { type Invitation, acceptInvitation, claimTokenOf } from '../approval/pairing.ts';
import { explain, isRefusal, sendClaim } from './client.ts';
import { type Pairing, forget, moveTo, pairingOn, pairings } from './pairings.ts';
import { type Computer, save } from './store.ts';

const PHONES = [
  ['iPhone', /iPhone/],
  ['iPad', /iPad/],
  ['Android phone', /Android/],
] as const;

/** A second try sends the same claim, in case the first arrived. */
const accepted = new WeakMap<Invitation, Awaited<ReturnType<typeof acceptInvitation>>>();

function fail(message: string): never {
  throw new Error(message);
}

/** Some browsers store a key and cannot use it afterwards. */
async function keep(computer: Computer): Promise<void> {
  await save('computers', computer);
  const { keys } = (await pairingOn(computer.id)) ?? fail('The keys are gone.');
  await Promise.all([sign(keys.signing, 'probe'), seal(keys.box, 'probe', {})]);
}

function reasonFor(error: unknown): string {
  if (isRefusal(error, 409)) {
    return 'This link has already been used. Run “grantwatch pair” for a new one.';
  }
  return isRefusal(error, 401, 403, 404, 410)
    ? 'This link is no longer good: it has expired, or the computer has stopped showing it. Run “grantwatch pair” for a new one.'
    : explain(error);
}

/** Sends this phone's keys to the computer, or throws an error whose message is for the user. */
export async function claim(invitation: Invitation): Promise<Computer> {
  if (await pairingOn(invitation.channel)) fail('This phone has already used this link.');
  const name = PHONES.find(([, pattern]) => pattern.test(navigator.userAgent))?.[0] ?? 'Browser';
  const earlierKeyIds = (await pairings())
    .filter(({ relay }) => relay === invitation.relay)
    .map(({ keys }) => keys.signerKeyId);
  const ours =
    accepted.get(invitation) ??
    (await acceptInvitation(invitation, name, earlierKeyIds).catch(() =>
      fail('This link is damaged. Scan or copy it again.'),
    ));
  accepted.set(invitation, ours);
  const computer: Pairing = {
    id: invitation.channel,
    name: invitation.computer,
    relay: invitation.relay,
    token: ours.token,
    keys: ours.keys,
    pairedAt: Date.now(),
    stage: 'claiming',
  };
  try {
    await keep(computer).catch(() =>
      fail('This browser cannot keep the keys. Leave private browsing, or try another browser.'),
    );
    await sendClaim(computer, await claimTokenOf(invitation), ours.claim).catch((error) =>
      fail(reasonFor(error)),
    );
  } catch (error) {
    await forget(computer.id);
    throw error;
  }
  await moveTo(invitation.confirms ? 'awaited' : 'unconfirmable', computer.id, ['claiming']);
  return computer;
}
