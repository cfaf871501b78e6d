export const channelTopic = (id: string): string => id;
export const requestTopic = (user: string, id: string): string => `${user}:${id}`;

export interface Look<T> {
  value: T;
  /** Whether the value is worth answering with before the wait is over. */
  ready: boolean;
  /** When it changes with no announcement. */
  expires?: number;
}

/** The long polls of this instance. */
export class Wakeups {
  private readonly sleepers = new Map<string, Set<() => void>>();
  private closed = false;

  wake(topics: Iterable<string> = this.sleepers.keys()): void {
    for (const topic of topics) this.sleepers.get(topic)?.forEach((wake) => wake());
  }

  close(): void {
    this.closed = true;
    this.wake();
  }

  /**
   * Looks again at each announcement. It listens from before the first look, so that none is
   * missed.
   */
  async poll<T>(
    topic: string,
    seconds: number,
    caller: { once(event: 'close', listener: () => void): unknown },
    look: () => Promise<Look<T>>,
  ): Promise<T> {
    let deadline = Date.now() + seconds * 1000;
    let wake = (): void => {};
    const listener = (): void => wake();
    const listeners = this.sleepers.get(topic) ?? new Set();
    this.sleepers.set(topic, listeners.add(listener));
    caller.once('close', () => {
      deadline = 0;
      wake();
    });
    try {
      for (;;) {
        const woken = new Promise<void>((resolve) => {
          wake = resolve;
        });
        const { value, ready, expires = Infinity } = await look();
        if (ready || this.closed || Date.now() >= deadline) return value;
        const timer = setTimeout(wake, Math.max(1, Math.min(deadline, expires) - Date.now()));
        await woken;
        clearTimeout(timer);
      }
    } finally {
      listeners.delete(listener);
      if (listeners.size === 0) this.sleepers.delete(topic);
    }
  }
}
