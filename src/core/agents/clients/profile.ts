import { join } from '../../base/paths.ts';
import type { FullProfile } from '../../calls/hook.ts';
import { project, user } from '../../model/folders.ts';
import type { Whereabouts } from '../../model/profile.ts';
import type { Location, Machine } from '../../model/source.ts';
import { CLIENTS, type Client } from './table.ts';

export const serverKeysOf = ({ keys = ['mcpServers'] }: Client): string[] => keys;

const locationsOf = (machine: Machine, inProject: string[], usersOwn: string[]): Location[] => [
  ...inProject.map((path) => project(path)),
  ...usersOwn.map((path) => user(join(machine.home, path))),
];

export function filesOf(client: Client): Record<'json' | 'yaml', Whereabouts> {
  const { project: inProject = [], yaml, customAgents } = client;
  const chosen = customAgents ? [customAgents] : [];
  return {
    json: (machine) => [
      ...locationsOf(machine, inProject, client.user?.(machine) ?? inProject),
      ...locationsOf(machine, chosen, chosen).map((each) => ({ ...each, optional: true })),
    ],
    yaml: (machine) => (yaml ? locationsOf(machine, yaml.project, yaml.user) : []),
  };
}

export const clientProfiles = CLIENTS.map((client): FullProfile => ({
  id: client.id,
  name: client.name,
  programs: client.programs ?? [],
  promptsOff: [],
  promptsOffExample: undefined,
  installsPlugin: [],
  hooksOff: [],
  home: undefined,
  files: filesOf(client),
  guardedFolders: [],
  logins: () => [],
  servers: { keys: serverKeysOf(client) },
  hook: undefined,
}));
