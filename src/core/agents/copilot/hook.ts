import { type Fields, textOf } from '../../calls/call.ts';
import { type ToolUse, usualDialect } from '../../calls/dialect.ts';
import { HOOK_TIMEOUT, type Hook } from '../../calls/hook.ts';
import { parseJson } from '../../calls/json.ts';
import {
  appliesPatch,
  fetchesPages,
  readsFile,
  replacesText,
  runsCommand,
  searchesFiles,
  typesInShell,
  writesFile,
} from '../../calls/tools.ts';
import { home, profile } from './profile.ts';

/** The name of an MCP tool is `SERVER-TOOL`. */
const MCP_TOOL = /^(.+)-[^-]+$/;

function toolUse(event: Fields): ToolUse {
  const { toolArgs, sessionId } = event;
  const tool = textOf(event, 'toolName');
  // Earlier versions send the arguments as JSON in a string.
  const isJsonText = typeof toolArgs === 'string' && toolArgs.startsWith('{');
  return {
    tool,
    input: isJsonText ? parseJson(toolArgs) : toolArgs,
    session: typeof sessionId === 'string' ? sessionId : '',
    server: MCP_TOOL.exec(tool)?.[1],
  };
}

export const hook: Hook = {
  dialect: {
    ...usualDialect,
    askLiftsDeny: true,
    isOwnEvent: (event) => event.hook_event_name === undefined,
    isEndOfTurn: (event) => event.toolName === undefined && event.stopReason !== undefined,
    toolUse,
    shellEvent: (command, cwd, sessionId) => ({
      sessionId,
      cwd,
      toolName: 'bash',
      toolArgs: { command },
    }),
    answer: (permissionDecision, permissionDecisionReason) => ({
      permissionDecision,
      permissionDecisionReason,
    }),
  },
  tools: {
    bash: runsCommand,
    powershell: runsCommand,
    write_bash: typesInShell,
    write_powershell: typesInShell,
    view: readsFile,
    grep: searchesFiles,
    rg: searchesFiles,
    create: writesFile,
    edit: replacesText,
    apply_patch: appliesPatch,
    web_fetch: fetchesPages,
  },
  placement: {
    owner: profile.id,
    paths: (machine) => ({
      local: '.github/hooks/grantwatch.json',
      shared: '.github/hooks/grantwatch.json',
      user: `${home(machine)}/hooks/grantwatch.json`,
    }),
    beforeTool: 'preToolUse',
    entries({ posix, windows }) {
      const entry = { type: 'command', bash: posix, powershell: windows, timeoutSec: HOOK_TIMEOUT };
      return { preToolUse: entry, agentStop: entry };
    },
    whollyOurs: true,
  },
  instructionFile: '.github/instructions/grantwatch.instructions.md',
  offSwitches: { disableAllHooks: true },
  offVariables: [],
  firesOnTyping: true,
  wiring: [],
  trustFile: undefined,
  obstacles: () => [],
};
