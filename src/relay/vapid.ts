// The relay's identity towards push services (RFC 8292).
import { type VapidKeys, generateVAPIDKeys, getVapidHeaders } from 'web-push';
import type { Store } from './store.ts';

/** A token may last a day at most, and Apple wants a new one at most once an hour. */
const TOKEN_SECONDS = 12 * 3600;
const RENEW_BEFORE_SECONDS = 3600;
const MAX_TOKENS = 1000;

export class Vapid {
  private stored = JSON.stringify(generateVAPIDKeys());
  private readonly tokens = new Map<string, { header: string; renewAt: number }>();

  constructor(
    private readonly store: Pick<Store, 'setting'>,
    private readonly contact: string,
  ) {}

  /** The store's keys, so that all instances agree. A store that has lost them gets them back. */
  async keys(): Promise<VapidKeys> {
    const stored = await this.store.setting('vapid', this.stored);
    if (stored !== this.stored) this.tokens.clear();
    this.stored = stored;
    return JSON.parse(stored) as VapidKeys;
  }

  /** The Authorization header for a push service. */
  async authorization(origin: string, now = Date.now()): Promise<string> {
    const { publicKey, privateKey } = await this.keys();
    const seconds = Math.floor(now / 1000);
    const kept = this.tokens.get(origin);
    if (kept && seconds < kept.renewAt) return kept.header;

    const expires = seconds + TOKEN_SECONDS;
    const header = getVapidHeaders(
      origin,
      this.contact,
      publicKey,
      privateKey,
      'aes128gcm',
      expires,
    ).Authorization;
    if (this.tokens.size >= MAX_TOKENS) this.tokens.clear();
    this.tokens.set(origin, { header, renewAt: expires - RENEW_BEFORE_SECONDS });
    return header;
  }
}
