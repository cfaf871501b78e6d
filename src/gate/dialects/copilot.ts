import { textOf } from '../../core/calls/call.ts';
import { parseJson } from '../../core/calls/json.ts';
import { effectsOf } from '../../core/calls/tools.ts';
import { type Dialect, folderIn } from './dialect.ts';

export const copilot: Dialect = {
  agent: 'copilot',
  asks: true,
  askLiftsDeny: true,
  isEndOfTurn: (event) => event.toolName === undefined && event.stopReason !== undefined,
  call(event) {
    const tool = textOf(event, 'toolName');
    // Earlier versions send the arguments as JSON in a string.
    const input =
      typeof event.toolArgs === 'string' && event.toolArgs.startsWith('{')
        ? parseJson(event.toolArgs)
        : event.toolArgs;
    return {
      agent: 'copilot',
      tool,
      input,
      cwd: folderIn(event),
      session: typeof event.sessionId === 'string' ? event.sessionId : '',
      ...effectsOf(tool, input, /^(.+)-[^-]+$/.exec(tool)?.[1]),
    };
  },
  answer: (permissionDecision, permissionDecisionReason) => ({
    permissionDecision,
    permissionDecisionReason,
  }),
  resume: (reason) => ({ decision: 'block', reason }),
};
