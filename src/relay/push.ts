// Sends pushes (RFC 8030), and keeps what came of the last one to each phone.
import { encrypt } from 'web-push';
import { type PushKeys, type PushResult, TEST_PUSH } from '../approval/routes.ts';
import { causeOf, codeOf } from '../workspace/errors.ts';
import { LIMITS } from './limits.ts';
import { Buckets } from './meters.ts';
import { endsSubscription, isPushEndpoint, reasonOf } from './push-services.ts';
import { malformed, overLimit } from './refusals.ts';
import type { Store } from './store.ts';
import type { Vapid } from './vapid.ts';

/** Under the 10 s for which the page waits to hear of a test. */
const PATIENCE_MS = 8000;
const TEST_SECONDS = 60;
const ENCRYPTED = { 'Content-Encoding': 'aes128gcm', 'Content-Type': 'application/octet-stream' };

interface Push {
  endpoint: string;
  /** How long the service may hold it. */
  seconds: number;
  body?: Uint8Array<ArrayBuffer>;
}

/** `kind` is the same for failures that have one cause. */
type Failure = Pick<PushResult, 'gone'> & { kind: string; reason: string };

/** The start is enough for a reason, however much follows. */
async function startOf({ body }: Response): Promise<string> {
  for await (const chunk of body ?? []) return Buffer.from(chunk).toString('utf8', 0, 4096);
  return '';
}

function whyUnreached(error: unknown): string {
  if (error instanceof Error && error.name === 'TimeoutError') return 'it did not answer in time';
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return codeOf(cause) || causeOf(cause);
}

async function post(
  { endpoint, seconds, body }: Push,
  authorization: string,
): Promise<Failure | undefined> {
  const { host } = new URL(endpoint);
  try {
    const response = await fetch(endpoint, {
      method: 'POST',
      // WNS refuses a TTL of 0. Any urgency but high may wait until the phone wakes.
      headers: {
        Authorization: authorization,
        TTL: String(Math.ceil(seconds)),
        Urgency: 'high',
        ...(body && ENCRYPTED),
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const { ok, status, headers } = response;
    const refusal = { status, headers, body: await startOf(response).catch(() => '') };
    if (ok) return undefined;
    return {
      kind: `${host} ${status}`,
      reason: reasonOf(refusal, endpoint),
      gone: endsSubscription(refusal) || undefined,
    };
  } catch (error) {
    return { kind: host, reason: `The relay cannot reach ${host}: ${whyUnreached(error)}.` };
  }
}

function sealTest({ p256dh, auth }: PushKeys): Push['body'] {
  try {
    return new Uint8Array(encrypt(p256dh, auth, TEST_PUSH, 'aes128gcm').cipherText);
  } catch {
    throw malformed('"p256dh" and "auth" must be the keys of a push subscription.');
  }
}

export class Pusher {
  private readonly rate = new Buckets(LIMITS.pushes);
  private readonly warned = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly vapid: Vapid,
    private readonly namedHosts: readonly string[],
    private readonly warn: (error: unknown) => void,
  ) {}

  async key(): Promise<string> {
    return (await this.vapid.keys()).publicKey;
  }

  /** Why the relay would not call this endpoint, if that is so. */
  objectionTo(endpoint: string): string | undefined {
    if (isPushEndpoint(endpoint, this.namedHosts)) return undefined;
    const host = URL.canParse(endpoint) && new URL(endpoint).host;
    return `The relay does not send to ${host || 'this push service'}. Its operator can allow it with --push-host.`;
  }

  /** Sends a push with no payload, in the background. */
  notify(channel: string, endpoint: string, seconds: number): void {
    if (this.rate.take(channel)) this.send(channel, { endpoint, seconds }).catch(this.warn);
  }

  /** Its payload keeps the phone from saying that an agent is waiting. */
  test(channel: string, endpoint: string, keys: PushKeys): Promise<PushResult> {
    // Counted apart, so that tests cannot use up the pushes of requests.
    if (!this.rate.take(`test ${channel}`)) {
      throw overLimit('too-many-pushes', 'That is too many tests. Wait a few seconds.');
    }
    return this.send(channel, { endpoint, seconds: TEST_SECONDS, body: sealTest(keys) });
  }

  private async attempt(push: Push): Promise<Failure | undefined> {
    // The relay may have been restarted without the --push-host that let the endpoint in.
    const objection = this.objectionTo(push.endpoint);
    if (objection) return { kind: objection, reason: objection };
    return post(push, await this.vapid.authorization(new URL(push.endpoint).origin));
  }

  private async send(channel: string, push: Push): Promise<PushResult> {
    const failure = await this.attempt(push);
    if (failure && !this.warned.has(failure.kind)) {
      this.warned.add(failure.kind);
      this.warn(`a push failed. ${failure.reason}`);
    }

    const result = { ok: !failure, at: Date.now(), reason: failure?.reason, gone: failure?.gone };
    const isStillInUse = (await this.store.channel(channel))?.push === push.endpoint;
    if (isStillInUse) {
      if (result.gone) await this.store.setPush(channel, '');
      await this.store.setPushResult(channel, result);
    }
    return result;
  }
}
