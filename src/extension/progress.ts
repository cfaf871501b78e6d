// Shows that long work is going on. Quick work shows nothing.
import { setTimeout as sleep } from 'node:timers/promises';
import { ProgressLocation, window } from 'vscode';

const PATIENCE_MS = 1000;

async function shownIfSlow<T>(
  location: ProgressLocation,
  title: string,
  work: () => Thenable<T>,
): Promise<T> {
  let end = (): void => {};
  const ended = new Promise<void>((resolve) => (end = resolve));
  const show = (): void => void window.withProgress({ location, title }, () => ended);
  const timer = setTimeout(show, PATIENCE_MS);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    end();
  }
}

/** In a notification, for what the user has asked for. The work must not wait for the user. */
export const withProgress = <T>(title: string, work: () => Thenable<T>): Promise<T> =>
  shownIfSlow(ProgressLocation.Notification, title, work);

/** In the status bar, for what goes on by itself. */
export const withQuietProgress = <T>(title: string, work: () => Thenable<T>): Promise<T> =>
  shownIfSlow(ProgressLocation.Window, title, work);

/**
 * For work with no pause, in which no timer of ours can fire. The status bar is told beforehand,
 * and itself shows nothing of what ends at once.
 */
export const withBlockingProgress = <T>(title: string, work: () => T): Thenable<T> =>
  window.withProgress({ location: ProgressLocation.Window, title }, async () => {
    // The message to the window leaves on a timer.
    await sleep(0);
    return work();
  });
