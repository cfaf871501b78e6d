import type { Refusal } from '../approval/routes.ts';

export class Refused extends Error {
  readonly body: Refusal;

  constructor(
    readonly status: number,
    code: string,
    message: string,
    retryable = false,
  ) {
    super(message);
    this.body = { code, message, retryable };
  }
}

export const malformed = (message: string): Refused => new Refused(400, 'malformed', message);
export const notFound = (message: string): Refused => new Refused(404, 'not-found', message);
export const conflict = (message: string): Refused => new Refused(409, 'conflict', message);
/** The caller is over a limit that passes with time. */
export const overLimit = (code: string, message: string): Refused =>
  new Refused(429, code, message, true);
export const unauthorized = (): Refused =>
  new Refused(401, 'unauthorized', 'The relay does not know this token.');
export const noChannel = (): Refused => notFound('The pairing has expired or was removed.');
export const noRequest = (): Refused => notFound('The request has expired or was withdrawn.');
