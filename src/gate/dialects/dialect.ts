import type { GatedAgent } from '../../core/agents/own-hook.ts';
import { type Call, type Fields, textOf } from '../../core/calls/call.ts';
import { effectsOf } from '../../core/calls/tools.ts';

export type Answer = 'allow' | 'ask' | 'deny';

/** How one agent talks to a hook. Exit code 2 with a reason on stderr is a deny in all of them. */
export interface Dialect {
  agent: GatedAgent;
  /** Whether its hook can make it ask the person. */
  asks: boolean;
  /** Whether such a question can lift a refusal by its own rules. */
  askLiftsDeny?: boolean;
  isEndOfTurn(event: Fields): boolean;
  call(event: Fields): Call;
  /** What to print. Undefined says nothing. */
  answer(answer: Answer, reason: string): object | undefined;
  /** Gives the model another turn. */
  resume(reason: string): object;
}

export const folderIn = (event: Fields): string =>
  event.cwd === undefined ? process.cwd() : textOf(event, 'cwd');

/** The event of Claude Code, which most others have adopted. */
export function usualCall(agent: GatedAgent, event: Fields): Call {
  const tool = textOf(event, 'tool_name');
  const server = (event.mcp_context as { server_name?: string } | undefined)?.server_name;
  return {
    agent,
    tool,
    cwd: folderIn(event),
    session: typeof event.session_id === 'string' ? event.session_id : '',
    input: event.tool_input,
    ...effectsOf(tool, event.tool_input, server),
  };
}

export const usualAnswer = (
  permissionDecision: Answer,
  permissionDecisionReason: string,
): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
});

export const isStop = ({ hook_event_name: name }: Fields): boolean =>
  name === 'Stop' || name === 'SubagentStop';
