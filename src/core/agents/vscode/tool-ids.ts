// VS Code names an MCP tool by a short form of its server's name, which has to be matched back.
import type { RuleGrant } from '../../model/grant.ts';
import { everything, toolTarget } from '../../model/targets.ts';

export type ToolMeaning = Pick<RuleGrant, 'concern' | 'category' | 'targets'> & { text: string };
type BuiltInKind = 'shell' | 'fetch' | 'edit';

/** A server that a tool id may belong to. */
interface Fit {
  server: string;
  tool: string;
  /** The digits that tell servers with one prefix apart. Empty for the first of them. */
  number: string;
  prefixLength: number;
}

const MAX_ID = 64;
const MAX_SERVER_NAME = 13;
const CATEGORIES = { shell: 'terminal', fetch: 'url', edit: 'file' } as const;
/** The built-in tools that edit files, in camel case or snake case. */
const EDIT_TOOLS =
  /^(copilot_)?(create_?File|replace_?String\w*|insert_?Edit\w*|apply_?Patch|multi_?Replace\w*)$/i;

function serverPrefix(name: string): string {
  const plain = name.toLowerCase().replace(/[^a-z0-9_.-]+/g, '_');
  const short = plain.slice(0, MAX_SERVER_NAME).replaceAll('.', '_');
  return `mcp_${short}`;
}

export function toolId(server: string, tool: string): string {
  const plainTool = tool.replace(/[^\w-]/g, '_');
  return `${serverPrefix(server)}_${plainTool}`.slice(0, MAX_ID);
}

/** `mcp.config.ws0.github` names the server `github`, as does `<extension>/github`. */
export const serverName = (id: string): string =>
  /^mcp\.config\.[^.]+\.(.+)$/s.exec(id)?.[1] ?? id.slice(id.indexOf('/') + 1);

export function builtInKind(id: string): BuiltInKind | undefined {
  if (id === 'run_in_terminal') return 'shell';
  if (/fetch_?WebPage/i.test(id) && !id.startsWith('mcp_')) return 'fetch';
  if (EDIT_TOOLS.test(id)) return 'edit';
  return undefined;
}

/** What a tool id stands for, given the servers that we know. */
export function toolMeaning(id: string, servers: readonly string[]): ToolMeaning {
  const kind = builtInKind(id);
  if (kind) return { text: id, targets: everything[kind], category: CATEGORIES[kind] };
  if (id.startsWith('mcp_')) return mcpToolMeaning(id, servers);

  const risk = /run|exec|install/i.test(id) ? 'medium' : 'low';
  const reason = `Uses the tool ${id} without asking`;
  return { text: id, targets: [], category: 'other', concern: { risk, reason } };
}

function mcpToolMeaning(id: string, servers: readonly string[]): ToolMeaning {
  const fits = bestFits(id, servers);
  const [first] = fits;
  if (!first) {
    const [, server = '', tool = ''] = /^mcp_([^_]*)_(.*)$/.exec(id) ?? [];
    return {
      text: `${id} (server not found)`,
      category: 'mcp',
      targets: [toolTarget(server, tool)],
    };
  }

  // Servers with one prefix are numbered as they load, which is usually their order in the file.
  const likely = fits[Number(first.number || 1) - 1] ?? first;
  const others = fits.filter((fit) => fit !== likely).map(({ server }) => server);

  let text = `${likely.server}: ${likely.tool}`;
  if (id.length >= MAX_ID) text += '…';
  if (others.length > 0) text += ` (ambiguous: or ${others.join(', ')})`;
  return { text, category: 'mcp', targets: [toolTarget(likely.server, likely.tool)] };
}

/** The servers with the longest prefix that the id starts with. */
function bestFits(id: string, servers: readonly string[]): Fit[] {
  const fits = servers.flatMap((server): Fit | [] => {
    const prefix = serverPrefix(server);
    if (!id.startsWith(prefix)) return [];
    const [, number = '', tool] = /^(\d*)_(.*)$/.exec(id.slice(prefix.length)) ?? [];
    return tool === undefined ? [] : { server, tool, number, prefixLength: prefix.length };
  });
  const longest = Math.max(...fits.map(({ prefixLength }) => prefixLength));
  return fits.filter(({ prefixLength }) => prefixLength === longest);
}
