// One exchange with the relay. The TLS choices hold for this connection alone, never for the
// process.
import type { IncomingMessage } from 'node:http';
import { MAX_BODY_BYTES, MAX_WAIT_SECONDS, type Refusal } from '../../../approval/routes.ts';
import { clip } from '../../../core/base/wording.ts';
import { parseJson } from '../../../core/calls/json.ts';
import { UserError, causeOf, codeOf } from '../../../workspace/errors.ts';
import type { Relay } from './account.ts';

const PATIENCE_MS = 5000;
const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'nothing listens there',
  EPROTO: 'it does not speak HTTPS',
  ECONNRESET: 'it hung up, as it does if it wants https:// and gets http://',
};

/** `status` is 0 when no answer came. `refusal` is the relay's own code, which a proxy has not. */
export class RelayError extends UserError {
  constructor(
    message: string,
    readonly status: number,
    readonly refusal?: string,
  ) {
    super(message);
  }

  get mayPass(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }

  get isTokenRefused(): boolean {
    return this.refusal === 'unauthorized' || this.refusal === 'too-many-failures';
  }

  get isNotFound(): boolean {
    return this.refusal === 'not-found';
  }
}

interface Options {
  body?: object;
  /** A long poll. */
  waits?: boolean;
  signal?: AbortSignal;
}

async function textOf(response: IncomingMessage): Promise<string> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk as string;
    if (text.length > MAX_BODY_BYTES) throw new Error('its answer is too long');
  }
  return text;
}

async function exchange(
  { url, token, ca, insecure }: Relay,
  method: string,
  path: string,
  { body, waits, signal }: Options,
): Promise<{ status: number; text: string }> {
  const { request } = url.startsWith('https:')
    ? await import('node:https')
    : await import('node:http');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const query = waits ? `?wait=${MAX_WAIT_SECONDS}` : '';
  const sent = request(`${url}${path}${query}`, {
    method,
    headers,
    signal,
    ca,
    rejectUnauthorized: !insecure,
  });

  const timer = setTimeout(
    () => sent.destroy(new Error('it did not answer in time')),
    PATIENCE_MS + (waits ? MAX_WAIT_SECONDS * 1000 : 0),
  );
  try {
    const response = await new Promise<IncomingMessage>((settle, fail) =>
      sent
        .on('response', settle)
        .on('error', fail)
        .end(body && JSON.stringify(body)),
    );
    return { status: response.statusCode ?? 0, text: await textOf(response) };
  } finally {
    clearTimeout(timer);
  }
}

function unreachable({ url }: Relay, error: unknown): RelayError {
  const code = codeOf(error);
  const cause = CAUSES[code] ?? causeOf(error);
  const isUntrusted = /CERT|SIGNATURE/.test(code);
  const advice = isUntrusted ? ' For a private certificate, sign in with --ca FILE.' : '';
  return new RelayError(`The relay at ${url} cannot be reached: ${cause}.${advice}`, 0);
}

/**
 * Gives the answer's JSON, or nothing for a 204. The relay is not trusted, so any field may be
 * missing.
 */
export async function callRelay<T = object>(
  relay: Relay,
  method: string,
  path: string,
  options: Options = {},
): Promise<Partial<T> | undefined> {
  const { status, text } = await exchange(relay, method, path, options).catch((error: unknown) => {
    throw unreachable(relay, error);
  });
  if (status === 204) return undefined;

  const answer = parseJson(text);
  if (typeof answer !== 'object' || answer === null) {
    throw new RelayError(
      `${relay.url} does not answer as a Grantwatch relay does (HTTP ${status}).`,
      status,
    );
  }
  if (status >= 300) {
    const { code, message } = answer as Partial<Refusal>;
    const reason = clip(String(message ?? status), 200);
    throw new RelayError(`The relay at ${relay.url} refused: ${reason}`, status, code);
  }
  return answer;
}
