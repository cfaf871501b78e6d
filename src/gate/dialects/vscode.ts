import { type Dialect, isStop, usualAnswer, usualCall } from './dialect.ts';

export const vscode: Dialect = {
  agent: 'vscode',
  asks: true,
  isEndOfTurn: isStop,
  call: (event) => usualCall('vscode', event),
  answer: usualAnswer,
  resume: (reason) => ({
    hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason },
  }),
};
