import { type Dialect, usualCall } from './dialect.ts';

export const gemini: Dialect = {
  agent: 'gemini',
  asks: true,
  askLiftsDeny: true,
  isEndOfTurn: ({ hook_event_name: name }) => name === 'AfterAgent',
  call: (event) => usualCall('gemini', event),
  // Its prompt shows the system message, and not the reason.
  answer: (decision, reason) => ({
    decision,
    reason,
    systemMessage: decision === 'ask' ? reason : undefined,
  }),
  resume: (reason) => ({ decision: 'deny', reason }),
};
