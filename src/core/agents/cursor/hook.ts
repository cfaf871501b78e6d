import { contains } from '../../base/paths.ts';
import { type Fields, isFields, textOf } from '../../calls/call.ts';
import type { ToolUse } from '../../calls/dialect.ts';
import { HOOK_TIMEOUT, type Hook, type InstalledHook, soleCommand } from '../../calls/hook.ts';
import {
  type ToolReader,
  editsUnseen,
  fetchesPages,
  pathOf,
  readsFile,
  replacesText,
  runsCommand,
  searchesFiles,
} from '../../calls/tools.ts';
import { profile as claude } from '../claude/profile.ts';
import { home, profile } from './profile.ts';

const MCP_PREFIX = 'MCP:';
/** `preToolUse` may name an MCP tool without its server. */
const UNNAMED_SERVER = 'unnamed';
/** On Windows a workspace is named as in a URI: `/c:/code`. */
const SLASH_BEFORE_DRIVE = /^\/(?=[a-z]:)/i;

const given = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === 'string' && value !== '');

const eventName = (event: Fields): string => textOf(event, 'hook_event_name').toLowerCase();
const inputOf = ({ tool_input: input }: Fields): Fields => (isFields(input) ? input : {});

/** Where a command runs, if the event says so. */
function shellFolder(event: Fields): string | undefined {
  const { working_directory: chosen, cwd } = inputOf(event);
  return given(chosen, cwd, event.cwd)?.replace(SLASH_BEFORE_DRIVE, '');
}

/** The workspace folder that the call is about. A user's hook is not started in the project. */
function folder(event: Fields): string | undefined {
  const roots = [event.workspace_roots]
    .flat()
    .flatMap((root) => given(root)?.replace(SLASH_BEFORE_DRIVE, '') ?? []);
  const place = given(inputOf(event).file_path, event.file_path) ?? shellFolder(event) ?? '';
  const slashed = (path: string): string => path.replaceAll('\\', '/');
  const around = roots.find((root) => contains(slashed(root), slashed(place)));
  return around ?? roots[0] ?? given(event.cwd);
}

function shellUse(event: Fields, input: Fields): Pick<ToolUse, 'tool' | 'input'> {
  const runsIn = shellFolder(event);
  const workdir = runsIn === folder(event) ? undefined : runsIn;
  return { tool: 'Shell', input: { command: input.command, workdir } };
}

function mcpUse(event: Fields): Omit<ToolUse, 'session'> {
  const tool = textOf(event, 'tool_name').replace(MCP_PREFIX, '');
  return {
    tool,
    input: event.tool_input,
    server: given(event.mcp_server_name) ?? UNNAMED_SERVER,
    isMcp: true,
  };
}

function useIn(event: Fields): Omit<ToolUse, 'session'> {
  switch (eventName(event)) {
    case 'pretooluse': {
      const tool = textOf(event, 'tool_name');
      if (tool === 'Shell') return shellUse(event, inputOf(event));
      return tool.startsWith(MCP_PREFIX) ? mcpUse(event) : { tool, input: event.tool_input };
    }
    case 'beforeshellexecution':
      return shellUse(event, event);
    case 'beforemcpexecution':
      return mcpUse(event);
    case 'beforereadfile':
      return { tool: 'Read', input: { file_path: event.file_path } };
    default:
      // It tells of nothing that is about to happen.
      return { tool: textOf(event, 'hook_event_name'), input: {} };
  }
}

/** Every change to a file can come under this name, with the whole text or with a part of it. */
const changesFile: ToolReader = (input) => {
  if (input.old_string !== undefined) return replacesText(input);
  const text = [input.content, input.contents].find((each) => typeof each === 'string');
  if (text === undefined) return editsUnseen(input);
  return { writes: [{ path: pathOf(input), apply: () => text }] };
};

const deletesFile: ToolReader = (input) => ({
  writes: [{ path: pathOf(input), apply: () => null }],
});

function obstacles({ source, entry }: InstalledHook): string[] {
  const found: string[] = [];
  if (entry.get('matcher')) found.push('its "matcher" keeps it from judging every call');
  if (!source.root?.get('version')) found.push('Cursor needs "version": 1 in this file');
  return found;
}

export const hook: Hook = {
  dialect: {
    // Cursor takes `ask` before a tool for a yes.
    asks: false,
    askLiftsDeny: false,
    isOwnEvent: (event) => event.cursor_version !== undefined,
    isEndOfTurn: (event) => ['stop', 'subagentstop'].includes(eventName(event)),
    // A turn that the user has stopped stays stopped.
    mayResume: ({ status = 'completed', loop_count: resumed }) =>
      status === 'completed' && !resumed,
    folder,
    callId: (event) => given(event.tool_use_id),
    toolUse: (event) => ({
      ...useIn(event),
      session: given(event.conversation_id, event.session_id) ?? '',
    }),
    shellEvent: (command, cwd, session) => ({
      conversation_id: session,
      cursor_version: '',
      workspace_roots: [cwd],
      hook_event_name: 'preToolUse',
      tool_name: 'Shell',
      tool_input: { command },
    }),
    answer: (permission, reason) => ({ permission, user_message: reason, agent_message: reason }),
    // With `failClosed`, no output is a failure.
    abstention: {},
    resume: (reason) => ({ followup_message: reason }),
  },
  tools: {
    Shell: runsCommand,
    Read: readsFile,
    Grep: (input) => searchesFiles({ path: input.file_path, ...input }),
    Write: changesFile,
    StrReplace: changesFile,
    Delete: deletesFile,
    WebFetch: fetchesPages,
  },
  placement: {
    owner: profile.id,
    paths: (machine) => ({
      local: '.cursor/hooks.json',
      shared: '.cursor/hooks.json',
      user: `${home(machine)}/hooks.json`,
    }),
    beforeTool: 'preToolUse',
    entries(forms, machine) {
      const command = soleCommand(forms, machine);
      return {
        preToolUse: { command, timeout: HOOK_TIMEOUT, failClosed: true },
        stop: { command, timeout: 60 },
      };
    },
    whollyOurs: false,
    needsVersion: true,
  },
  runsHooksOf: claude.id,
  caveat: "This rests on Cursor's documentation: the gate has not been tried in Cursor itself.",
  instructionFile: undefined,
  offSwitches: {},
  offVariables: [],
  firesOnTyping: true,
  wiring: [],
  trustFile: undefined,
  obstacles,
};
