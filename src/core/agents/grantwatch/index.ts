import { jsonc } from '../../formats/index.ts';
import { type Agent, byDefault } from '../../model/agent.ts';
import type { SourceKind } from '../../model/source.ts';
import { agents } from '../index.ts';
import { launches } from '../launches/index.ts';
import { readAllowlist } from './allowlist.ts';
import { readConfig } from './config.ts';
import { ownFiles } from './profile.ts';

export const configKind: SourceKind<never> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: ownFiles.config,
  read: readConfig,
};

const allowlistKind: SourceKind<never> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: ownFiles.allowlist,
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
export const owners: readonly Agent[] = [...agents, launches, grantwatch];
