import type { IncomingMessage, ServerResponse } from 'node:http';
import { MAX_WAIT_SECONDS } from '../approval/routes.ts';
import { malformed } from './refusals.ts';

export interface Call {
  request: IncomingMessage;
  response: ServerResponse;
  query: URLSearchParams;
  /** Those in the path, in order. */
  ids: [string, string];
}

export type Reply = [status: number, body?: object];

export function waitOf({ query }: Call): number {
  const seconds = Number(query.get('wait'));
  if (!(seconds >= 0)) throw malformed('"wait" must be a number of seconds.');
  return Math.min(seconds, MAX_WAIT_SECONDS);
}
