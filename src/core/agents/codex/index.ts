import { jsonc, toml } from '../../formats/index.ts';
import type { Action } from '../../model/action.ts';
import { ALL_ACTIONS, type Agent, type Context, type Guard } from '../../model/agent.ts';
import { folderFrom, managed, project, systemFolder, user } from '../../model/folders.ts';
import {
  type Location,
  type Machine,
  type Source,
  type SourceKind,
  inProject,
  isDropped,
} from '../../model/source.ts';
import { stemOf } from '../guard-stem.ts';
import { readHooks } from '../hooks.ts';
import { type CodexRule, readConfig, readRequirements } from './config.ts';
import { compile, distrust } from './decide.ts';
import { readRules, readStrayRules, rulesFormat } from './rules.ts';
import { slips } from './slips.ts';

const homeFolder = (machine: Machine): string => folderFrom(machine, 'CODEX_HOME', '.codex');
const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/codex',
    darwin: '/etc/codex',
    windows: ['ProgramData', 'OpenAI/Codex'],
  });
const inEachLayer =
  (path: string) =>
  (machine: Machine): Location[] => [
    managed(`${adminFolder(machine)}/${path}`, 0),
    user(`${homeFolder(machine)}/${path}`),
    project(`.codex/${path}`),
  ];

const config: SourceKind<CodexRule> = {
  format: toml,
  onFault: 'stops',
  locations: (machine) => [
    ...inEachLayer('config.toml')(machine),
    { ...user(`${homeFolder(machine)}/*.config.toml`, true), weight: 11 },
    managed(`${adminFolder(machine)}/managed_config.toml`),
  ],
  read: readConfig,
};

const requirements: SourceKind<CodexRule> = {
  format: toml,
  onFault: 'stops',
  locations: (machine) => [managed(`${adminFolder(machine)}/requirements.toml`, 41)],
  read: readRequirements,
};
const rules: SourceKind<CodexRule> = {
  format: rulesFormat,
  onFault: 'dropped',
  locations: inEachLayer('rules/*.rules'),
  read: readRules,
};
const strayRules: SourceKind<CodexRule> = {
  format: rulesFormat,
  onFault: 'tolerated',
  locations: inEachLayer('rules/*/*.rules'),
  read: readStrayRules,
};

const hooks: SourceKind<CodexRule> = {
  format: jsonc,
  onFault: 'dropped',
  locations: inEachLayer('hooks.json'),
  read(root, reading) {
    const stray = root.children.find(({ key }) => key !== 'hooks' && key !== 'description');
    if (stray) {
      reading.problem(
        stray,
        `only hooks and description may stand at the top level, not ${stray.key}`,
      );
    }
    readHooks(root.get('hooks'), reading);
  },
};

function skips(source: Source, sources: readonly Source[], context: Context): string | undefined {
  if (
    inProject(source) &&
    distrust(
      sources.flatMap(({ grants }) => grants),
      context,
    )
  ) {
    return 'the project is marked as untrusted';
  }
  return source.kind === rules && sources.some((other) => other.kind === rules && isDropped(other))
    ? 'an error in one rules file drops the rules of all'
    : undefined;
}

function guardsFor(action: Action, { path }: Source): Guard[] {
  if (action.kind !== 'shell' || !path.endsWith('.rules')) return [];
  const pattern = stemOf(action.command);
  return [
    {
      path,
      keys: ['calls'],
      appends: true,
      value: { function: 'prefix_rule', pattern, decision: 'forbidden' },
      shown: `forbid ${pattern.join(' ')}`,
    },
  ];
}

export const codex: Agent<CodexRule> = {
  id: 'codex',
  name: 'Codex',
  version: '0.177.3',
  actions: ALL_ACTIONS,
  inherits: true,
  kinds: [config, requirements, rules, strayRules, hooks],
  skips,
  compile,
  slips,
  guardsFor,
};
