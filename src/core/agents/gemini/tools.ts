import { wordSet } from '../../base/collections.ts';
import type { Action } from '../../model/action.ts';
import type { Target } from '../../model/grant.ts';
import { everything, toolTarget } from '../../model/targets.ts';

export const SHELL = 'run_shell_command';
const KINDS = new Map<string, Target['kind']>([
  [SHELL, 'shell'],
  ['read_file', 'read'],
  ['write_file', 'edit'],
  ['web_fetch', 'fetch'],
]);
export const CLASS_NAMES = new Map([
  ['ShellTool', SHELL],
  ['ReadFileTool', 'read_file'],
  ['WriteFileTool', 'write_file'],
  ['WebFetchTool', 'web_fetch'],
  ['EditTool', 'replace'],
]);
/** Built-in tools that run unasked anyway. */
export const FREE_TOOLS = wordSet(`read_many_files list_directory glob grep_search
  search_file_content google_web_search write_todos`);
/** Names that people bring from other agents. */
const OTHER_SPELLINGS = wordSet(
  'Bash Shell shell bash Read Write Edit WebFetch WriteFile ReadFile',
);

/** Of the class names, only the shell's stands for its tool in a rule. */
export const toolNamed = (name: string): string => (name === 'ShellTool' ? SHELL : name);

/** Why no tool can have this name, if that is so. */
export function misnamed(tool: string): string | undefined {
  if (OTHER_SPELLINGS.has(tool)) return `Gemini CLI has no tool named ${tool}`;
  if (!tool.includes('__')) return undefined;
  const meant = tool.replace(/^mcp__/, '').replace('__', '_');
  return `an MCP tool is named mcp_${meant}`;
}

export const kindOfTool = (tool: string): Target['kind'] | undefined => KINDS.get(tool);

/** Every action that a tool name covers. */
export function toolTargets(tool: string, server?: string): Target[] {
  if (server !== undefined) return [toolTarget(server, tool === '*' ? undefined : tool)];
  if (tool === '*') return Object.values(everything).flat();
  const kind = kindOfTool(tool);
  if (kind) return everything[kind];
  if (tool === 'mcp_*') return everything.mcp;

  const [, name, rest] = /^mcp_([^_]+)_(.+)$/.exec(tool) ?? [];
  if (name === undefined) return [];
  // Before a wildcard, the server's name may hold underscores.
  const wholeServer = /^mcp_(.+)_\*$/.exec(tool)?.[1];
  return [wholeServer ? toolTarget(wholeServer) : toolTarget(name, rest)];
}

/** A call as the policy engine sees it. */
export interface Call {
  tool: string;
  server?: string;
  /** The name of an MCP tool without its server. */
  bare?: string;
  command?: string;
  /** The arguments as JSON with sorted keys, and NUL around each pair. */
  json: string;
}

function encode(args: Record<string, string>): string {
  const pairs = Object.entries(args).map(([key, value]) => `\0"${key}":${JSON.stringify(value)}\0`);
  return `{${pairs.join(',')}}`;
}

export const shellCall = (command: string): Call => ({
  tool: SHELL,
  command,
  json: encode({ command }),
});

export function callOf(action: Action): Call {
  switch (action.kind) {
    case 'shell':
      return shellCall(action.command);
    case 'read':
      return { tool: 'read_file', json: encode({ file_path: action.path }) };
    case 'edit':
      return { tool: 'write_file', json: encode({ content: '', file_path: action.path }) };
    case 'fetch':
      return { tool: 'web_fetch', json: encode({ prompt: action.url }) };
    case 'mcp':
      return {
        tool: `mcp_${action.server}_${action.tool}`,
        server: action.server,
        bare: action.tool,
        json: '{}',
      };
  }
}
