import type { Rate } from './limits.ts';

const MAX_KEYS = 100_000;

/** A token bucket for each key. */
export class Buckets {
  private readonly buckets = new Map<string, { left: number; at: number }>();

  constructor(private readonly rate: Rate) {}

  take(key: string): boolean {
    const { burst, perSecond } = this.rate;
    const at = performance.now();
    const old = this.buckets.get(key);
    const left = old ? Math.min(burst, old.left + ((at - old.at) / 1000) * perSecond) : burst;
    if (!old && this.buckets.size >= MAX_KEYS) this.buckets.clear();
    this.buckets.set(key, { left: left >= 1 ? left - 1 : left, at });
    return left >= 1;
  }
}

/** How much of something each key holds at the moment. */
export class Gauge {
  private readonly held = new Map<string, number>();

  /** Returns the new amount. */
  add(key: string, amount: number): number {
    const total = (this.held.get(key) ?? 0) + amount;
    if (total > 0) this.held.set(key, total);
    else this.held.delete(key);
    return total;
  }
}
