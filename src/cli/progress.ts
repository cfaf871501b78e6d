// A sign of life on a terminal, for a run that takes long. Work that blocks shows it from the
// pauses of its steps, and work that waits from a timer.
import { onEachPause } from '../core/base/steps.ts';
import { mask } from '../core/secrets/mask.ts';
import { isAsking, mayShowStatus, showStatus } from './terminal.ts';

/** A quicker run shows nothing. */
const QUIET_MS = 1500;
const FRAME_MS = 100;
const FRAMES = '|/-\\';

/** Draws one line, once the work has gone on for long enough, and no more often than it must. */
export class Progress {
  private began = 0;
  private next = 0;
  private frames = 0;

  constructor(
    public doing: string,
    private readonly draw: (line: string) => void,
    private readonly now: () => number = Date.now,
  ) {
    this.restart();
  }

  restart(): void {
    this.began = this.now();
    this.next = this.began + QUIET_MS;
  }

  tick(): void {
    const now = this.now();
    if (now < this.next) return;
    this.next = now + FRAME_MS;
    const frame = FRAMES.charAt(this.frames++ % FRAMES.length);
    this.draw(`${frame} ${this.doing} (${Math.floor((now - this.began) / 1000)} s)`);
  }
}

let current: Progress | undefined;
let usual = '';

/** Off a terminal, it only runs the work. */
export async function withProgress<T>(doing: string, work: () => Promise<T> | T): Promise<T> {
  if (!mayShowStatus()) return work();
  const progress = new Progress(doing, showStatus);
  [current, usual] = [progress, doing];
  // The time that a person takes to answer is not ours.
  const look = (): void => (isAsking() ? progress.restart() : progress.tick());
  const timer = setInterval(look, FRAME_MS).unref();
  onEachPause(() => progress.tick());
  try {
    return await work();
  } finally {
    current = undefined;
    clearInterval(timer);
    onEachPause(undefined);
    showStatus('');
  }
}

/** Says more exactly what is going on. With no text, the command's own words come back. */
export function reportProgress(doing?: string): void {
  if (!current) return;
  current.doing = doing === undefined ? usual : mask(doing);
  current.tick();
}
