import type { Payload } from '../approval/harp.ts';
import type { LogEntry } from './log.ts';

/** What a person is shown. Its text holds no secret. */
export type Question = Omit<Payload, 'computer'>;

/** With no `answer`, nobody could be asked that way. `fault` says why there is no person's word. */
export interface Response {
  answer?: 'allow' | 'deny';
  by?: LogEntry['by'];
  fault?: string;
}
