import { type Fields, textOf } from '../../calls/call.ts';
import { type ToolUse, usualDialect } from '../../calls/dialect.ts';
import type { Hook } from '../../calls/hook.ts';
import {
  appliesPatch,
  fetchesPages,
  readsFile,
  replacesText,
  runsCommand,
  searchesFiles,
  writesFile,
} from '../../calls/tools.ts';
import { gatePlugin, pluginTrial } from './gate-plugin.ts';
import { home, profile, sanitised } from './profile.ts';

const PLUGIN_FILE = 'plugins/grantwatch.js';

const tools: Hook['tools'] = {
  bash: runsCommand,
  read: readsFile,
  grep: searchesFiles,
  write: writesFile,
  edit: replacesText,
  apply_patch: appliesPatch,
  webfetch: fetchesPages,
};

/** The event is what our plugin sends. An MCP tool is named `SERVER_TOOL`. */
function toolUse(event: Fields): ToolUse {
  const { args: input, sessionID, servers } = event;
  const tool = textOf(event, 'tool');
  const session = typeof sessionID === 'string' ? sessionID : '';

  const names = Array.isArray(servers) && !Object.hasOwn(tools, tool) ? servers.map(String) : [];
  const [server] = names
    .filter((name) => tool.startsWith(`${sanitised(name)}_`))
    .sort((a, b) => b.length - a.length);
  if (server === undefined) return { tool, input, session };
  return { tool: `mcp__${server}__${tool.slice(server.length + 1)}`, input, session };
}

export const hook: Hook = {
  dialect: {
    ...usualDialect,
    asks: false,
    isEndOfTurn: () => false,
    toolUse,
    shellEvent: (command, cwd, sessionID) => ({ tool: 'bash', args: { command }, sessionID, cwd }),
    // The plugin takes any output for a refusal. After it, opencode's own rules have their say.
    answer: (answer, reason) => (answer === 'allow' ? undefined : { decision: 'deny', reason }),
  },
  tools,
  placement: {
    owner: profile.id,
    paths: (machine) => ({
      local: `.opencode/${PLUGIN_FILE}`,
      shared: `.opencode/${PLUGIN_FILE}`,
      user: `${home(machine)}/${PLUGIN_FILE}`,
    }),
    whollyOurs: true,
    plugin: gatePlugin,
    trial: pluginTrial,
  },
  instructionFile: undefined,
  offSwitches: {},
  offVariables: ['OPENCODE_PURE', 'OPENCODE_DISABLE_PROJECT_CONFIG'],
  // It has no tool that types into a running program.
  firesOnTyping: true,
  wiring: [],
  trustFile: undefined,
  obstacles: () => [],
};
