import { type Inbox, MAX_WAIT_SECONDS } from '../approval/routes.ts';
import { backoff, fetchInbox, isRefusal } from './client.ts';
import { noteSight } from './idle.ts';
import { receiveNotices } from './notices.ts';
import type { Computer } from './store.ts';

export type Connection = 'connecting' | 'connected' | 'offline' | 'unpaired';

// A browser opens six connections to a host, for all its tabs, and an answer must find one free.
// So a wait needs one of these locks, and without one the inbox is polled.
const WAITING_SLOTS = ['inbox 1', 'inbox 2', 'inbox 3', 'inbox 4'];
const POLL_MS = 3000;

/** Undefined if no slot is free. */
async function inFreeSlot(wait: () => Promise<Inbox>): Promise<Inbox | undefined> {
  for (const slot of WAITING_SLOTS) {
    const inbox = await navigator.locks.request(slot, { ifAvailable: true }, async (lock) =>
      lock ? wait() : undefined,
    );
    if (inbox) return inbox;
  }
  return undefined;
}

/** Follows one computer's inbox until it is stopped or unpaired. */
export class Watcher {
  private aborter = new AbortController();
  private isStopped = false;
  private isWoken = false;

  constructor(
    private readonly computer: Computer,
    private readonly onInbox: (requests: Inbox['requests']) => Promise<void>,
    private readonly onConnection: (state: Connection) => void,
  ) {}

  async run(): Promise<void> {
    let seen = '';
    let failures = 0;
    noteSight(this, 'looking');
    while (!this.isStopped) {
      if (this.isWoken) {
        this.isWoken = false;
        seen = '';
        failures = 0;
      }

      try {
        const { version, requests, notices = [] } = await this.fetch(seen);
        if (this.isStopped) return;
        this.onConnection('connected');
        await receiveNotices(this.computer, notices);
        await this.onInbox(requests);
        if (!this.isStopped) noteSight(this, 'seen');
        if (version === seen) await this.pause(250);
        seen = version;
        failures = 0;
      } catch (error) {
        if (this.isWoken) continue;
        if (isRefusal(error, 401)) {
          noteSight(this);
          this.onConnection('unpaired');
          return;
        }
        noteSight(this, 'lost');
        this.onConnection('offline');
        seen = '';
        await this.pause(backoff(failures++));
      }
    }
  }

  /** Asks again at once: a page in the background loses its connections without being told. */
  wake(): void {
    this.isWoken = true;
    this.aborter.abort();
  }

  stop(): void {
    this.isStopped = true;
    noteSight(this);
    this.wake();
  }

  private async fetch(seen: string): Promise<Inbox> {
    const ask = (seconds: number): Promise<Inbox> => {
      this.aborter = new AbortController();
      return fetchInbox(this.computer, seen, this.isWoken ? 0 : seconds, this.aborter);
    };
    if (!seen) return ask(0);

    const inbox = await inFreeSlot(() => ask(MAX_WAIT_SECONDS));
    if (inbox) return inbox;
    await this.pause(POLL_MS);
    return ask(0);
  }

  private async pause(ms: number): Promise<void> {
    if (this.isWoken) return;
    this.aborter = new AbortController();
    await new Promise((resolve) => {
      setTimeout(resolve, ms);
      this.aborter.signal.onabort = resolve;
    });
  }
}
