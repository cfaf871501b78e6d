// What the computer tells one phone, needing no answer. It is sealed with their shared key, so the
// relay can hold it back, but neither make one up nor change it.
import { type Key, seal, unseal } from './crypto.ts';

/**
 * How a request ended. `failed` is a deny for want of an answer that counts, `prompted` leaves the
 * call to the agent's own prompt, and `replaced` asks again under another id.
 */
export type Ending =
  | { how: 'allowed' | 'denied'; by: 'editor' }
  | { how: 'allowed' | 'denied'; by: 'phone'; signerKeyId: string }
  | { how: 'timeout' | 'cancelled' | 'failed' | 'prompted' | 'replaced' };

/** Its notice has the id of the request. */
export interface Receipt {
  kind: 'receipt';
  requestId: string;
  artifactHash: string;
  ending: Ending;
  endedAt: string;
  /** The rest is for a phone that never saw the request. */
  expiresAt: string;
  computer: string;
  excerpt: string;
}

/** The computer has stored this pairing. */
export interface Paired {
  kind: 'paired';
}

export type Notice = Receipt | Paired;

const EXCERPT_LENGTH = 120;

export const excerptOf = (text: string): string =>
  text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;

export const sealNotice = (key: Key, id: string, notice: Notice): Promise<string> =>
  seal(key, `notice ${id}`, notice);

/** Throws unless the box is the computer's, for this id. */
export const openNotice = async (key: Key, id: string, box: string): Promise<Notice> =>
  (await unseal(key, `notice ${id}`, box)) as Notice;
