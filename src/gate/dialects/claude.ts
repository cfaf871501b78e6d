import { type Dialect, isStop, usualAnswer, usualCall } from './dialect.ts';

export const claude: Dialect = {
  agent: 'claude',
  asks: true,
  isEndOfTurn: isStop,
  call: (event) => usualCall('claude', event),
  answer: usualAnswer,
  resume: (reason) => ({ decision: 'block', reason }),
};
