import { jsonc } from '../../formats/index.ts';
import { type Agent, byDefault } from '../../model/agent.ts';
import { project, user } from '../../model/folders.ts';
import type { SourceKind } from '../../model/source.ts';
import { agents } from '../index.ts';
import { ALLOWLIST_PATHS, readAllowlist } from './allowlist.ts';
import { CONFIG_PATH, readConfig } from './config.ts';

export const configKind: SourceKind<never> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: ({ home }) => [project(CONFIG_PATH), user(`${home}/${CONFIG_PATH}`)],
  read: readConfig,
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
