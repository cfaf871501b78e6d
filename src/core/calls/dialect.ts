import { type Fields, textOf } from './call.ts';

export type Answer = 'allow' | 'ask' | 'deny';

/** What an event says about a tool call. */
export interface ToolUse {
  tool: string;
  input: unknown;
  session: string;
  /** The MCP server that the tool belongs to, where its name does not say so in the usual way. */
  server?: string;
  /** It is an MCP tool, even if a built-in one has the same name. */
  isMcp?: boolean;
}

/** A file with one JSON record a line, to which an agent adds as it goes. */
export interface Transcript {
  path: string;
  /** Whether a record says that the person cancelled the call. */
  isCancel(record: Fields): boolean;
}

/** How one agent talks to a hook. Exit code 2 with a reason on stderr is a deny in all of them. */
export interface Dialect {
  /** Whether its hook can make it ask the person. */
  asks: boolean;
  /** Whether such a question can lift a refusal by its own rules. */
  askLiftsDeny: boolean;
  /** Tells its events from those of another agent that loads the same hook file. */
  isOwnEvent?(event: Fields): boolean;
  isEndOfTurn(event: Fields): boolean;
  /** Whether the model may be sent back at this end of its turn, which it is only once. */
  mayResume(event: Fields): boolean;
  /** The project's folder, where that is not the event's `cwd`. */
  folder?(event: Fields): string | undefined;
  /** What tells two hooks that they are asked about one call, where they may run side by side. */
  callId?(event: Fields): string | undefined;
  /** Whether it takes standard error for the answer of a hook that printed none. */
  readsStderr?: boolean;
  /** Where a cancel shows, for an agent that leaves its hook running. */
  transcript?(event: Fields): Transcript | undefined;
  toolUse(event: Fields): ToolUse;
  /** The event that it would send before it runs a command. */
  shellEvent(command: string, cwd: string, session: string): object;
  /** What to print. Undefined says nothing. */
  answer(answer: Answer, reason: string): object | undefined;
  /** What to print for no answer, where nothing will not do. */
  abstention?: object;
  /** Gives the model another turn. */
  resume(reason: string): object;
}

/** The dialect of Claude Code, which most others have adopted in part. */
export const usualDialect: Dialect = {
  asks: true,
  askLiftsDeny: false,
  isEndOfTurn: ({ hook_event_name: name }) => name === 'Stop' || name === 'SubagentStop',
  mayResume: (event) => event.stop_hook_active !== true,
  toolUse: (event) => ({
    tool: textOf(event, 'tool_name'),
    input: event.tool_input,
    session: typeof event.session_id === 'string' ? event.session_id : '',
    server: (event.mcp_context as { server_name?: string } | undefined)?.server_name,
  }),
  shellEvent: (command, cwd, session) => ({
    session_id: session,
    cwd,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command },
  }),
  answer: (permissionDecision, permissionDecisionReason) => ({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision,
      permissionDecisionReason,
    },
  }),
  resume: (reason) => ({ decision: 'block', reason }),
};
