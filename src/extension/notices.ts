import { type LogOutputChannel, window } from 'vscode';
import { mask } from '../core/secrets/mask.ts';
import { causeOf, isForUser } from '../workspace/errors.ts';
import { withoutLinks } from './plain-text.ts';

const REMEMBERED = 20;

/** Every notification goes through here. */
export class Notices {
  /** The latest ones, oldest first. */
  readonly shown: string[] = [];

  constructor(private readonly log: LogOutputChannel) {}

  inform<T extends string>(message: string, ...choices: T[]): Thenable<T | undefined> {
    return window.showInformationMessage(this.record(message), ...choices);
  }

  warn<T extends string>(message: string, ...choices: T[]): Thenable<T | undefined> {
    return window.showWarningMessage(this.record(message), ...choices);
  }

  /** Wraps an action so that its failure is shown, not lost. */
  guarded<Args extends unknown[]>(
    action: (...args: Args) => unknown,
  ): (...args: Args) => Promise<unknown> {
    return async (...args) => {
      try {
        return await action(...args);
      } catch (error) {
        if (!isForUser(error)) this.log.error(mask(String((error as Error).stack)));
        void window.showErrorMessage(
          this.record(isForUser(error) ? error.message : `Grantwatch failed: ${causeOf(error)}`),
        );
        return undefined;
      }
    };
  }

  private record(message: string): string {
    const text = withoutLinks(mask(message));
    this.shown.push(text);
    if (this.shown.length > REMEMBERED) this.shown.shift();
    return text;
  }
}
