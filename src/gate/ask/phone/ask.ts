// Puts one question to every paired phone. Only a decision that one of them signed is a yes.
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { boxKey } from '../../../approval/crypto.ts';
import { type Artifact, newArtifact, openDecision, sealArtifact } from '../../../approval/harp.ts';
import type { Answered, Delivered, NewRequest } from '../../../approval/routes.ts';
import { causeOf } from '../../../workspace/errors.ts';
import type { Question, Response } from '../question.ts';
import type { Account, Phone, Relay } from './account.ts';
import { RelayError, callRelay } from './client.ts';

const RETRY_MS = 250;
const WITHDRAWING_MS = 1000;

async function answerTo(
  relay: Relay,
  path: string,
  signal: AbortSignal,
): Promise<Partial<Answered>> {
  for (;;) {
    const answer = await callRelay<Answered>(relay, 'GET', `${path}/answer`, {
      waits: true,
      signal,
    }).catch((error: unknown) => {
      // A relay that restarts still has the request.
      if (!(error instanceof RelayError && error.mayPass)) throw error;
    });
    if (answer) return answer;
    await sleep(RETRY_MS, undefined, { signal });
  }
}

async function judged(
  { channel, box }: Partial<Answered>,
  artifact: Artifact,
  phones: readonly Phone[],
): Promise<Response> {
  try {
    const phone = phones.find((each) => each.channel === channel);
    if (!phone) throw new Error('it is from no paired phone');

    const key = await boxKey(phone.boxKey);
    const decision = await openDecision(key, phone.signingKey, artifact, String(box));
    return { answer: decision === 'approve' ? 'allow' : 'deny', by: 'phone' };
  } catch (error) {
    return {
      answer: 'deny',
      by: 'gate',
      fault: `The relay gave an answer that does not count: ${causeOf(error)}.`,
    };
  }
}

/** One box for each phone, by its channel. */
async function sealedFor(
  phones: readonly Phone[],
  artifact: Artifact,
): Promise<NewRequest['boxes']> {
  const boxes = phones.map(async (phone) => {
    const key = await boxKey(phone.boxKey);
    return [phone.channel, await sealArtifact(key, artifact)] as const;
  });
  return Object.fromEntries(await Promise.all(boxes));
}

function faultOf(error: unknown): string {
  const isTooLarge = error instanceof RelayError && error.status === 413;
  return isTooLarge ? 'It is too large to show on a phone.' : causeOf(error);
}

/** A request that cannot be withdrawn expires by itself. */
async function withdraw(relay: Relay, path: string): Promise<void> {
  const signal = AbortSignal.timeout(WITHDRAWING_MS);
  await callRelay(relay, 'DELETE', path, { signal }).catch(() => undefined);
}

/**
 * `stillPaired` is asked when the answer comes, so that unpairing holds at once. When `signal`
 * fires, the request is withdrawn.
 */
export async function askPhones(
  { relay, phones }: Account,
  stillPaired: () => readonly Phone[],
  question: Question,
  seconds: number,
  signal: AbortSignal,
): Promise<Response> {
  const artifact = await newArtifact({ ...question, computer: hostname() }, seconds);
  const boxes = await sealedFor(phones, artifact);
  const path = `/v1/requests/${artifact.requestId}`;

  try {
    // The relay keeps it a little longer than we wait, so that silence ends as a timeout.
    const body: NewRequest = { seconds: seconds + 5, boxes };
    const delivered = await callRelay<Delivered>(relay, 'PUT', path, { body, signal });
    if (!delivered?.channels?.length) {
      return { fault: 'The relay knows none of the paired phones.' };
    }

    const answer = await answerTo(relay, path, signal);
    return await judged(answer, artifact, stillPaired());
  } catch (error) {
    return { fault: faultOf(error) };
  } finally {
    await withdraw(relay, path);
  }
}
