import { seal, sign } from '../approval/crypto.ts';
import { type Invitation, acceptInvitation, claimTokenOf } from '../approval/pairing.ts';
import { explain, isRefusal, sendClaim } from './client.ts';
import { type Computer, drop, load, save } from './store.ts';

const PHONES = [
  ['iPhone', /iPhone/],
  ['iPad', /iPad/],
  ['Android phone', /Android/],
] as const;

/** A second try sends the same claim, in case the first arrived. */
const accepted = new WeakMap<Invitation, Awaited<ReturnType<typeof acceptInvitation>>>();

const stored = async (channel: string): Promise<Computer | undefined> =>
  (await load('computers')).find(({ id }) => id === channel);

function fail(message: string): never {
  throw new Error(message);
}

/** Some browsers store a key and cannot use it afterwards. */
async function keep(computer: Computer): Promise<void> {
  await save('computers', computer);
  const { keys } = (await stored(computer.id)) ?? fail('The keys are gone.');
  await Promise.all([sign(keys.signing, 'probe'), seal(keys.box, 'probe', {})]);
}

function reasonFor(error: unknown): string {
  if (isRefusal(error, 409)) {
    return 'This link has already been used. Run “grantwatch pair” for a new one.';
  }
  return isRefusal(error, 401, 403, 404, 410)
    ? 'This link has expired or has already been used. Run “grantwatch pair” for a new one.'
    : explain(error);
}

/** Pairs with the computer, or throws an error whose message is for the user. */
export async function claim(invitation: Invitation): Promise<Computer> {
  if (await stored(invitation.channel)) fail('This phone has already used this link.');
  const name = PHONES.find(([, pattern]) => pattern.test(navigator.userAgent))?.[0] ?? 'Browser';
  const ours =
    accepted.get(invitation) ??
    (await acceptInvitation(invitation, name).catch(() =>
      fail('This link is damaged. Scan or copy it again.'),
    ));
  accepted.set(invitation, ours);
  const computer = {
    id: invitation.channel,
    name: invitation.computer,
    relay: invitation.relay,
    token: ours.token,
    keys: ours.keys,
    pairedAt: Date.now(),
  };
  try {
    await keep(computer).catch(() =>
      fail('This browser cannot keep the keys. Leave private browsing, or try another browser.'),
    );
    await sendClaim(computer, await claimTokenOf(invitation), ours.claim).catch((error) =>
      fail(reasonFor(error)),
    );
  } catch (error) {
    await drop('computers', computer.id);
    throw error;
  }
  return computer;
}
