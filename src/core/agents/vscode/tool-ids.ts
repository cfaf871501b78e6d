// VS Code names an MCP tool by a shortened form of its server's name, which has to be matched back.
import type { RuleGrant, Target } from '../../model/grant.ts';
import { everything, toolTarget } from '../../model/targets.ts';

const MAX_ID = 64;
const EDIT_TOOLS =
  /^(copilot_)?(create_?File|replace_?String\w*|insert_?Edit\w*|apply_?Patch|multi_?Replace\w*)$/i;

const serverPrefix = (name: string): string =>
  `mcp_${name
    .toLowerCase()
    .replace(/[^a-z0-9_.-]+/g, '_')
    .slice(0, 13)}`.replaceAll('.', '_');

export const toolId = (server: string, tool: string, collision = ''): string =>
  `${serverPrefix(server)}${collision}_${tool.replace(/[^\w-]/g, '_')}`.slice(0, MAX_ID);

/** `mcp.config.ws0.github` names the server `github`. An extension's server is `<extension>/<label>`. */
export const serverName = (id: string): string =>
  /^mcp\.config\.[^.]+\.(.+)$/s.exec(id)?.[1] ?? id.slice(id.indexOf('/') + 1);

export function builtInKind(id: string): Target['kind'] | undefined {
  return id === 'run_in_terminal'
    ? 'shell'
    : /fetch_?WebPage/i.test(id) && !id.startsWith('mcp_')
      ? 'fetch'
      : EDIT_TOOLS.test(id)
        ? 'edit'
        : undefined;
}

/** What a tool id stands for, given the servers that we know. */
export function toolMeaning(
  id: string,
  servers: readonly string[],
): Pick<RuleGrant, 'concern' | 'category' | 'targets'> & { text: string } {
  const kind = builtInKind(id);
  if (kind) {
    return {
      text: id,
      targets: everything[kind],
      category: kind === 'shell' ? 'terminal' : kind === 'fetch' ? 'url' : 'file',
    };
  }
  if (!id.startsWith('mcp_')) {
    return {
      text: id,
      targets: [],
      category: 'other',
      concern: {
        risk: /run|exec|install/i.test(id) ? 'medium' : 'low',
        reason: `Uses the tool ${id} without asking`,
      },
    };
  }
  const fitting = servers.flatMap((server) => {
    const prefix = serverPrefix(server);
    const [, collision, tool] =
      (id.startsWith(prefix) && /^(\d*)_(.*)$/.exec(id.slice(prefix.length))) || [];
    return tool === undefined ? [] : { server, tool, collision, length: prefix.length };
  });
  const longest = Math.max(...fitting.map(({ length }) => length));
  const best = fitting.filter(({ length }) => length === longest);
  // Servers with one prefix are numbered in the order in which they loaded, which is usually the order in the file.
  const likely = best[Number(best[0]?.collision || 1) - 1] ?? best[0];
  const [, guessedServer = '', guessedTool = ''] = /^mcp_([^_]*)_(.*)$/.exec(id) ?? [];
  if (!likely) {
    return {
      text: `${id} (server not found)`,
      category: 'mcp',
      targets: [toolTarget(guessedServer, guessedTool)],
    };
  }
  const others = best.filter((each) => each !== likely).map(({ server }) => server);
  const text = `${likely.server}: ${likely.tool}${id.length >= MAX_ID ? '…' : ''}${others.length > 0 ? ` (ambiguous: or ${others.join(', ')})` : ''}`;
  return { text, category: 'mcp', targets: [toolTarget(likely.server, likely.tool)] };
}
