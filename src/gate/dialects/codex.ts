import { type Dialect, isStop, usualAnswer, usualCall } from './dialect.ts';

/** Codex takes `ask` and `allow` for a broken hook. So a call that a person allowed passes in silence. */
export const codex: Dialect = {
  agent: 'codex',
  asks: false,
  isEndOfTurn: isStop,
  call: (event) => usualCall('codex', event),
  answer: (answer, reason) => (answer === 'allow' ? undefined : usualAnswer('deny', reason)),
  resume: (reason) => ({ decision: 'block', reason }),
};
