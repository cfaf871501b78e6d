// The relay's HTTP interface. Bodies are JSON, and tokens go in `Authorization: Bearer`.
// A channel joins one computer and one phone. A box is ciphertext, which the relay only stores and
// hands on.
//
// With a user's token:
//   GET    /v1/me
//          200 {}
//   GET    /v1/channels
//          200 Channels; 404 from a relay of 0.2.0
//   PUT    /v1/channels/ID  NewChannel
//          201 {}; deleted unless claimed within PAIRING_SECONDS
//   GET    /v1/channels/ID/claim?wait=S
//          200 Claimed, or 204 after S seconds; 404 once expired
//   DELETE /v1/channels/ID
//          204; the channel's phone may do this too
//   PUT    /v1/channels/ID/notices/NOTICE  { box }
//          204; the same id again replaces it; 404 once the channel is gone, and from 0.2.0
//   PUT    /v1/requests/ID  NewRequest
//          202 Delivered; the same again is harmless, another body is 409
//   GET    /v1/requests/ID/answer?wait=S
//          200 Answered, or 204 after S seconds; 404 once expired or withdrawn
//   DELETE /v1/requests/ID
//          204
// With the claim token, once (the same body again is harmless, another is 409):
//   POST   /v1/channels/ID/claim  Claim
//          201 {}
// With the phone's token (401 once the channel or its user is gone):
//   GET    /v1/channels/ID/inbox?seen=V&wait=S
//          200 Inbox: at once if its version is not V, else at a change or after S seconds
//   POST   /v1/channels/ID/answers/REQUEST  { box }
//          202 {}; 409 if another answer came first, 404 once expired or withdrawn
//   DELETE /v1/channels/ID/notices/NOTICE
//          204
//   PUT    /v1/channels/ID/push  { endpoint }
//          204
//   GET    /v1/channels/ID/push-state
//          200 PushState; 404 from 0.2.0
//   POST   /v1/channels/ID/test-push  PushKeys
//          200 PushResult, of a push that says TEST_PUSH; 409 with no endpoint; 404 from 0.2.0
// With none:
//   GET    /health
//          200 {}, or 503 while the store is out of reach
//   GET    /v1/push-key
//          200 { key }, the VAPID public key in base64url

export const PAIRING_SECONDS = 300;
export const MAX_WAIT_SECONDS = 25;
export const MAX_BODY_BYTES = 2 << 20;
/** The payload of a test push. Every other push has none. */
export const TEST_PUSH = 'test';
/** Of channels, requests and notices. */
export const ID = /^[\w-]{16,64}$/;

/** Hashes are the lowercase hex SHA-256 of a token. */
export interface NewChannel {
  claimHash: string;
}

export interface Claim {
  /** Of the token that the phone uses from now on. */
  tokenHash: string;
  hello: string;
}

export type Claimed = Pick<Claim, 'hello'>;

/** What came of the last push to a phone. */
export interface PushResult {
  /** Whether the push service took it. */
  ok: boolean;
  /** Milliseconds since the epoch. */
  at: number;
  /** Why not, as a sentence. */
  reason?: string;
  /** The subscription has ended, and the phone has to make a new one. */
  gone?: true;
}

export interface PushState {
  last?: PushResult;
}

/** Those of a push subscription, in base64url. The relay does not keep them. */
export interface PushKeys {
  p256dh: string;
  auth: string;
}

export interface Channels {
  channels: { id: string; claimed: boolean; push?: PushResult }[];
}

export interface NewRequest {
  /** How long the relay keeps it: at most 900. */
  seconds: number;
  /** By channel. Those that the user does not own, or that are gone, are left out. */
  boxes: Record<string, string>;
}

export interface Delivered {
  channels: string[];
}

export interface Answered {
  channel: string;
  box: string;
}

export interface Inbox {
  version: string;
  /** Those not yet answered, oldest first. */
  requests: { id: string; box: string }[];
  /** Boxes that need no answer, oldest first. Left out if there are none. */
  notices?: { id: string; box: string }[];
}

/** The body of every status from 400 up. */
export interface Refusal {
  code: string;
  message: string;
  retryable: boolean;
}
