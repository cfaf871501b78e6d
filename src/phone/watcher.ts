import { type Inbox, MAX_WAIT_SECONDS } from '../approval/routes.ts';
import { backoff, fetchInbox, isRefusal } from './client.ts';
import { receiveNotices } from './notices.ts';
import type { Computer } from './store.ts';

export type Connection = 'connecting' | 'connected' | 'offline' | 'unpaired';

// A browser opens six connections to a host, and an answer must find one free. Further computers
// are polled.
const MAX_HELD = 4;
const POLL_MS = 3000;
let held = 0;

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
    while (!this.isStopped) {
      if (this.isWoken) {
        this.isWoken = false;
        seen = '';
        failures = 0;
      }

      try {
        const {
          version,
          requests,
          notices = [],
        } = (await this.fetch(seen)) as Inbox & { notices?: [] };
        if (this.isStopped) return;
        this.onConnection('connected');
        await receiveNotices(this.computer, notices);
        await this.onInbox(requests);
        if (version === seen) await this.pause(held < MAX_HELD ? 250 : POLL_MS);
        seen = version;
        failures = 0;
      } catch (error) {
        if (this.isWoken) continue;
        if (isRefusal(error, 401)) {
          this.onConnection('unpaired');
          return;
        }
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
    this.wake();
  }

  private fetch(seen: string): Promise<Inbox> {
    this.aborter = new AbortController();
    if (!seen || held >= MAX_HELD) return fetchInbox(this.computer, seen, 0, this.aborter);
    held++;
    return fetchInbox(this.computer, seen, MAX_WAIT_SECONDS, this.aborter).finally(() => held--);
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
