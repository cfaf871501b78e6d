// Puts one question to every paired phone. Only a decision that one of them signed is a yes.
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { boxKey } from '../../../approval/crypto.ts';
import { type Artifact, newArtifact, openDecision, sealArtifact } from '../../../approval/harp.ts';
import { excerptOf } from '../../../approval/notices.ts';
import type { Answered, Delivered, NewRequest } from '../../../approval/routes.ts';
import { hideServerValues } from '../../../core/secrets/server-values.ts';
import { causeOf } from '../../../workspace/errors.ts';
import { type HeldCall, noteRequest } from '../held.ts';
import type { Question, Response } from '../question.ts';
import {
  type Account,
  type Phone,
  type Relay,
  accountOf,
  dropUnknownPhones,
  noteSignedOut,
} from './account.ts';
import { RelayError, callRelay } from './client.ts';
import { closeRequest } from './receipts.ts';
import { reconcile } from './standing.ts';

const RETRY_MS = 250;
const PROBE_MS = 2000;
/** How often a waiting call checks that a phone is still paired. */
const ROLL_CALL_MS = 3000;
/** The relay keeps a request a little longer than we wait, so that silence ends as a timeout. */
const SPARE_SECONDS = 5;
const PAIR_AGAIN = 'To pair a phone, a person can run: grantwatch pair.';

interface Context {
  home: string;
  held: HeldCall;
  question: Question;
  hasPrompt: boolean;
  /** Fires when the call has ended. */
  signal: AbortSignal;
}

async function judged(
  box: unknown,
  artifact: Artifact,
  phone: Phone | undefined,
): Promise<Response> {
  try {
    if (!phone) throw new Error('it is from no paired phone');

    const key = await boxKey(phone.boxKey);
    const decision = await openDecision(key, phone.signingKey, artifact, String(box));
    return { answer: decision === 'approve' ? 'allow' : 'deny', by: 'phone', phone: phone.keyId };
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

export class PhoneQuestion {
  private relay?: Relay;
  private hadOutage = false;
  /** Why the phones are no longer asked. */
  private fault?: string;

  constructor(private readonly context: Context) {}

  async ask(account: Account): Promise<Response> {
    const response = await this.askEach(account).catch((error: unknown) => this.failed(error));
    this.fault = response.fault;
    return response;
  }

  /** What may have kept a phone from answering in time, as a sentence. */
  async trouble(): Promise<string | undefined> {
    const { relay, fault } = this;
    if (!relay || fault) return fault;

    // A relay that hangs looks like one that waits for an answer.
    const isUp = (): Promise<boolean> =>
      callRelay(relay, 'GET', '/v1/me', { signal: AbortSignal.timeout(PROBE_MS) }).then(
        () => true,
        () => false,
      );
    if (!this.hadOutage && (await isUp())) return undefined;
    return `The relay at ${relay.url} could not be reached for some or all of that time.`;
  }

  private async askEach(account: Account): Promise<Response> {
    const { home } = this.context;
    const { relay, phones } = account;
    this.relay = relay;
    const artifact = await this.submit(account);
    if (!artifact) {
      return this.noPhone(`The relay knows none of the paired phones. ${PAIR_AGAIN}`);
    }

    const answer = await Promise.race([this.answerTo(relay, artifact), this.allUnpaired(account)]);
    // Read again, so that unpairing holds at once.
    const current = accountOf(home);
    if (answer) {
      const isSender = (phone: Phone): boolean => phone.channel === answer.channel;
      const sender = current?.phones.find(isSender);
      if (sender || !phones.some(isSender)) return judged(answer.box, artifact, sender);
    }
    if (!current?.phones.length) {
      return this.noPhone(`The last phone was unpaired while this call waited. ${PAIR_AGAIN}`);
    }

    // The relay keeps only the first answer to a request, so the others need a new one.
    await this.closeReplaced(current);
    return this.askEach(current);
  }

  /** Settles once none of the account's phones is left, whichever side removed them. */
  private async allUnpaired(account: Account): Promise<undefined> {
    const { home, signal } = this.context;
    const wasAsked = ({ channel }: Phone): boolean =>
      account.phones.some((phone) => phone.channel === channel);
    do {
      await sleep(ROLL_CALL_MS, undefined, { signal });
      await reconcile(home, account);
    } while (accountOf(home)?.phones.some(wasAsked));
  }

  /** Undefined if the relay has none of the phones. */
  private async submit({ relay, phones }: Account): Promise<Artifact | undefined> {
    const { home, held, question, signal } = this.context;
    const computer = hostname();
    const seconds = (held.expiresAt - Date.now()) / 1000;
    const artifact = await newArtifact({ ...question, computer }, seconds);
    const { requestId, artifactHash, expiresAt } = artifact;
    const boxes = await sealedFor(phones, artifact);

    signal.throwIfAborted();
    noteRequest(home, held, {
      requestId,
      artifactHash,
      expiresAt,
      computer,
      excerpt: excerptOf(hideServerValues(question.text)),
      channels: Object.keys(boxes),
    });

    const body: NewRequest = { seconds: Math.ceil(seconds) + SPARE_SECONDS, boxes };
    const path = `/v1/requests/${requestId}`;
    const { channels } = (await callRelay<Delivered>(relay, 'PUT', path, { body, signal })) ?? {};
    if (!Array.isArray(channels)) throw new Error('The relay did not say which phones it has.');

    dropUnknownPhones(home, channels, phones);
    return channels.length > 0 ? artifact : undefined;
  }

  private async answerTo(relay: Relay, { requestId }: Artifact): Promise<Partial<Answered>> {
    const { signal } = this.context;
    for (;;) {
      const answer = await callRelay<Answered>(relay, 'GET', `/v1/requests/${requestId}/answer`, {
        waits: true,
        signal,
      }).catch((error: unknown) => {
        // A relay that restarts still has the request.
        if (!(error instanceof RelayError && error.mayPass)) throw error;
        this.hadOutage = true;
      });
      if (answer) return answer;
      await sleep(RETRY_MS, undefined, { signal });
    }
  }

  /** If this fails, it is done again with the call's last receipt. */
  private async closeReplaced(account: Account): Promise<void> {
    const { held, signal } = this.context;
    const request = held.requests.at(-1);
    const end = { ending: { how: 'replaced' }, endedAt: new Date().toISOString() } as const;
    if (request) await closeRequest(account, request, end, signal);
  }

  private failed(error: unknown): Response {
    if (!(error instanceof RelayError)) return { fault: causeOf(error) };
    if (error.status === 413) return { fault: 'It is too large to show on a phone.' };
    if (!error.isTokenRefused) return { fault: causeOf(error) };

    noteSignedOut(this.context.home);
    return this.noPhone(
      "The relay no longer takes this computer's sign-in. To sign in again, a person can run: grantwatch login.",
    );
  }

  /** No phone can answer, now or later. */
  private noPhone(fault: string): Response {
    return this.context.hasPrompt ? { by: 'agent', fault } : { fault };
  }
}
