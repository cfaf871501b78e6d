// The phone's calls to a relay.
import type { Claim, Inbox, PushKeys, PushResult, PushState, Refusal } from '../approval/routes.ts';
import type { Computer } from './store.ts';

const PATIENCE_SECONDS = 10;

export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const isRefusal = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof Refused && statuses.includes(error.status);
export const explain = (error: unknown): string =>
  error instanceof Refused
    ? `The relay refused: ${error.message}`
    : 'The relay cannot be reached. Check your connection and try again.';
export const backoff = (failures: number): number =>
  Math.min(250 * 2 ** failures, 10_000) * (0.75 + Math.random() / 2);

async function call(
  method: string,
  url: string,
  {
    token,
    body,
    signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000),
  }: { token?: string; body?: object; signal?: AbortSignal } = {},
): Promise<unknown> {
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { 'content-type': 'application/json' }),
  };
  const response = await fetch(url, {
    method,
    headers,
    body: body && JSON.stringify(body),
    signal,
    cache: 'no-store',
    credentials: 'omit',
    redirect: 'error',
  });
  if (response.ok) return response.status === 204 ? undefined : response.json();
  const refusal = (await response.json().catch(() => undefined)) as Refusal | undefined;
  throw new Refused(response.status, refusal?.message ?? `status ${response.status}`);
}

const channel = ({ relay, id }: Computer): string =>
  `${relay}/v1/channels/${encodeURIComponent(id)}`;

export const sendClaim = (computer: Computer, token: string, body: Claim): Promise<unknown> =>
  call('POST', `${channel(computer)}/claim`, { token, body });
export const closeChannel = (computer: Computer): Promise<unknown> =>
  call('DELETE', channel(computer), { token: computer.token });
export const sendAnswer = (computer: Computer, id: string, box: string): Promise<unknown> =>
  call('POST', `${channel(computer)}/answers/${encodeURIComponent(id)}`, {
    token: computer.token,
    body: { box },
  });
export const deleteNotice = (computer: Computer, id: string): Promise<unknown> =>
  call('DELETE', `${channel(computer)}/notices/${encodeURIComponent(id)}`, {
    token: computer.token,
  });
export const sendEndpoint = (computer: Computer, endpoint: string): Promise<unknown> =>
  call('PUT', `${channel(computer)}/push`, { token: computer.token, body: { endpoint } });
export const fetchPushState = async (computer: Computer): Promise<PushState> =>
  (await call('GET', `${channel(computer)}/push-state`, { token: computer.token })) as PushState;
export const sendTestPush = async (computer: Computer, body: PushKeys): Promise<PushResult> =>
  (await call('POST', `${channel(computer)}/test-push`, {
    token: computer.token,
    body,
  })) as PushResult;
export const fetchPushKey = async ({ relay }: Computer): Promise<string> =>
  ((await call('GET', `${relay}/v1/push-key`)) as { key: string }).key;

export async function fetchInbox(
  computer: Computer,
  seen: string,
  wait: number,
  aborter: AbortController,
): Promise<Inbox> {
  const timer = setTimeout(() => aborter.abort(), (wait + PATIENCE_SECONDS) * 1000);
  const query = new URLSearchParams({ seen, wait: String(wait) }).toString();
  return (await call('GET', `${channel(computer)}/inbox?${query}`, {
    token: computer.token,
    signal: aborter.signal,
  }).finally(() => clearTimeout(timer))) as Inbox;
}
