// Holds new MCP servers against the allowlist. `allowed` is undefined where there is none.
import { type Listing, objection } from '../../core/agents/grantwatch/allowlist.ts';
import { listSome } from '../../core/base/wording.ts';
import { type Hold, asking, refusal } from '../../core/calls/call.ts';
import { strictJson } from '../../core/formats/index.ts';
import { type Server, serverOf } from '../../core/model/server.ts';
import type { Added } from './mcp-add.ts';
import { ASK_THE_USER } from './protection.ts';

/** For the servers that a command adds. */
export function holdsForAdding(added: Added, allowed: Listing[] | undefined): Hold[] {
  const entries = added ? strictJson.parse(JSON.stringify(added)).root?.children : undefined;
  const servers = entries?.map((node) => serverOf(node.key ?? '', node));
  const holds = holdsForServers(servers, allowed);
  if (entries?.some((node) => node.get('trust'))) {
    holds.push(asking('Trusts every tool of an MCP server', 'medium'));
  }
  return holds;
}

/** `servers` is undefined where they cannot be seen. */
export function holdsForServers(
  servers: Server[] | undefined,
  allowed: Listing[] | undefined,
): Hold[] {
  if (!servers) return [holdForUnseen(allowed)];
  if (!allowed) {
    const names = listSome(servers.map(({ name }) => name));
    return [asking(`Adds the MCP server ${names}`, 'medium')];
  }
  return servers.flatMap((server) => {
    const reason = objection(server, allowed);
    return reason ? refusal(`The server ${server.name} ${reason}. ${ASK_THE_USER}`) : [];
  });
}

function holdForUnseen(allowed: Listing[] | undefined): Hold {
  if (!allowed) return asking('Adds MCP servers', 'medium');
  return refusal(
    'This project has an MCP allowlist, and the gate cannot see which servers this would add. Edit the config with your edit tool, using listed servers only.',
  );
}
