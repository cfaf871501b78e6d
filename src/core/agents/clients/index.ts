import { type Format, jsonc, yaml } from '../../formats/index.ts';
import type { Agent } from '../../model/agent.ts';
import type { Whereabouts } from '../../model/profile.ts';
import type { SourceKind } from '../../model/source.ts';
import { type ClientRule, byLastRule, coversTool } from './decide.ts';
import { filesOf, serverKeyOf } from './profile.ts';
import { readClientServers } from './read.ts';
import { CLIENTS, type Client } from './table.ts';

function agentOf(client: Client): Agent<ClientRule> {
  const kind = (format: Format, locations: Whereabouts): SourceKind<ClientRule> => ({
    format,
    onFault: 'tolerated',
    locations,
    read(root, reading) {
      readClientServers(root.get(serverKeyOf(client)), reading, client.approves);
      reading.switches(root, client.switches ?? []);
    },
  });
  const files = filesOf(client);
  return {
    id: client.id,
    name: client.name,
    kinds: [kind(jsonc, files.json), kind(yaml, files.yaml)],
    actions: ['mcp'],
    additive: true,
    compile: (grants) => byLastRule(grants, coversTool),
  };
}

export const clients = CLIENTS.map(agentOf);
