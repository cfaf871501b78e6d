import { CONFIG_PATH, readConfig } from '../config.ts';
import { jsonc } from '../formats/index.ts';
import { ALLOWLIST_PATHS, readAllowlist } from '../mcp/allowlist.ts';
import type { SourceKind } from '../source.ts';
import { type Agent, byDefault } from './agent.ts';
import { project, user } from './folders.ts';
import { agents } from './index.ts';

export const configKind: SourceKind<never> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: ({ home }) => [project(CONFIG_PATH), user(`${home}/${CONFIG_PATH}`)],
  read: (root, reading) =>
    readConfig(
      root,
      reading,
      agents.map(({ id }) => id),
    ),
};

const allowlistKind: SourceKind<never> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: () => ALLOWLIST_PATHS.map((path) => project(path)),
  read: readAllowlist,
};

/** The owner of Grantwatch's own files. It decides nothing. */
export const grantwatch: Agent<never> = {
  id: 'grantwatch',
  name: 'Grantwatch',
  actions: [],
  additive: true,
  kinds: [configKind, allowlistKind],
  compile: () => () => byDefault('ask', 'Grantwatch is no agent'),
};

/** Everything that has sources. */
export const owners: readonly Agent[] = [...agents, grantwatch];
