import type { Change } from '../app/live-diff.ts';

const QUIET_MS = 300;
const LONGEST_WAIT_MS = 3000;

/** Changes that follow each other closely are reported once, from the first state to the last. */
export class Burst {
  readonly changes = new Map<string, Change>();
  private timer?: NodeJS.Timeout;
  private began = 0;

  constructor(private readonly report: (changes: Change[]) => unknown) {}

  add(path: string, change: Change): void {
    if (this.changes.size === 0) this.began = Date.now();
    const first = this.changes.get(path);
    this.changes.set(path, first ? joined(first, change) : change);

    clearTimeout(this.timer);
    const timeLeft = this.began + LONGEST_WAIT_MS - Date.now();
    this.timer = setTimeout(() => this.end(), Math.min(QUIET_MS, timeLeft));
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private end(): void {
    const changes = [...this.changes.values()];
    this.changes.clear();
    this.report(changes);
  }
}

function joined(first: Change, last: Change): Change {
  // Only the last state can be a checkout, and it is one from where HEAD first stood.
  const returning = last.returning && (first.returning ?? last.returning);
  return { ...last, before: first.before, returning };
}
