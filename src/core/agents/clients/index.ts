import { type Format, jsonc, yaml } from '../../formats/index.ts';
import type { Node } from '../../formats/tree.ts';
import type { Agent } from '../../model/agent.ts';
import type { Whereabouts } from '../../model/profile.ts';
import { Reading } from '../../model/reading.ts';
import { type Source, type SourceKind, inProject } from '../../model/source.ts';
import { unparsedFiles } from '../unknown-files.ts';
import { compile } from './decide.ts';
import { PERMISSIONS, type Permissions } from './permissions.ts';
import { filesOf, serverKeysOf } from './profile.ts';
import { readPermissions } from './read-permissions.ts';
import { readClientServers } from './read.ts';
import type { ClientRule } from './rulebook.ts';
import { CLIENTS, type Client } from './table.ts';

function basisOf({ proviso }: Permissions, name: string): string {
  const basis = `going by ${name}'s documentation`;
  return proviso ? `${basis} and ${proviso}` : basis;
}

function agentOf(client: Client): Agent<ClientRule> {
  const { id, name, unreadHooks } = client;
  const permissions = PERMISSIONS[id];
  const kind = (format: Format, locations: Whereabouts): SourceKind<ClientRule> => ({
    format,
    onFault: 'tolerated',
    locations,
    read(root, reading) {
      for (const key of serverKeysOf(client)) {
        readClientServers(root.get(key), reading, client.approves);
      }
      if (permissions) readPermissions(root, permissions, reading);
    },
  });
  const files = filesOf(client);
  const kinds = [kind(jsonc, files.json), kind(yaml, files.yaml)];
  if (unreadHooks) {
    kinds.push(unparsedFiles(unreadHooks, `a hook of ${name} can run a command by itself`));
  }
  return {
    id,
    name,
    unmeasured: permissions && basisOf(permissions, name),
    kinds,
    actions: permissions ? ['shell', 'mcp'] : ['mcp'],
    additive: !permissions?.lists.some(({ wins, inEditor }) => wins ?? inEditor),
    compile: (grants, context) => compile(grants, context, permissions),
  };
}

export const clients = CLIENTS.map(agentOf);

const editorListsOf = ({ id }: Agent): Permissions['lists'] =>
  PERMISSIONS[id]?.lists.filter(({ inEditor }) => inEditor) ?? [];

/** The clients that keep rules in VS Code's settings. */
export const editorGuests: readonly Agent[] = clients.filter(
  (client) => editorListsOf(client).length > 0,
);

export function readEditorGuests(settings: Node, source: Source): void {
  for (const guest of editorGuests) {
    const lists = editorListsOf(guest).filter(
      ({ inEditor }) => inEditor === 'any' || inProject(source),
    );
    readPermissions(settings, { lists }, new Reading(source, { guest }));
  }
}
