import { contains } from '../../base/paths.ts';
import { commentedJson, toml } from '../../formats/index.ts';
import type { Action } from '../../model/action.ts';
import { ALL_ACTIONS, type Agent, type Context, type Guard } from '../../model/agent.ts';
import { folderFrom, managed, project, systemFolder, user } from '../../model/folders.ts';
import { type Machine, type Source, type SourceKind, inProject } from '../../model/source.ts';
import { stemOf } from '../guard-stem.ts';
import { compile } from './decide.ts';
import { readPolicy } from './policy.ts';
import { type GeminiRule, policyPathsIn } from './ranking.ts';
import { readSettings } from './settings.ts';
import { slips } from './slips.ts';

const homeFolder = (machine: Machine): string =>
  `${folderFrom(machine, 'GEMINI_CLI_HOME', '.')}/.gemini`;
const adminFolder = (machine: Machine): string =>
  systemFolder(machine, {
    linux: '/etc/gemini-cli',
    darwin: '/Library/Application Support/GeminiCli',
    windows: ['ProgramData', 'gemini-cli'],
  });

const policy: SourceKind<GeminiRule> = {
  format: toml,
  onFault: 'dropped',
  locations: (machine) => [
    user(`${homeFolder(machine)}/policies/*.toml`),
    project('.gemini/policies/*.toml'),
    managed(`${adminFolder(machine)}/policies/*.toml`),
  ],
  read: readPolicy,
};

const settings: SourceKind<GeminiRule> = {
  format: commentedJson,
  onFault: 'stops',
  locations: (machine) => [
    managed(`${adminFolder(machine)}/system-defaults.json`, 0),
    user(`${homeFolder(machine)}/settings.json`),
    project('.gemini/settings.json'),
    managed(`${adminFolder(machine)}/settings.json`),
  ],
  read(root, reading) {
    readSettings(root, reading);
    for (const grant of reading.source.grants) {
      if (grant.role === 'entry' && /olicyPaths$/.test(grant.key)) {
        reading.source.includes.push({ path: grant.value, kind: policy });
      }
    }
  },
};

function skips(source: Source, sources: readonly Source[], context: Context): string | undefined {
  if (source.kind !== policy || source.scope === 'managed') return undefined;
  const grants = sources.flatMap((each) => each.grants);
  const [own, admin] = [
    policyPathsIn(grants, 'policyPaths', context),
    policyPathsIn(grants, 'adminPolicyPaths', context),
  ];
  if ([...own, ...admin].some((path) => contains(path, source.path))) return undefined;
  if (inProject(source) || !/\/\.gemini\/policies\/[^/]+$/.test(source.path)) {
    return "Gemini CLI does not load a project's policies unless policyPaths names them";
  }
  return own.length > 0 ? "policyPaths loads other policies in place of the user's own" : undefined;
}

/** Only a policy file can refuse one command, and a project's own is not loaded. */
function guardsFor(action: Action, source: Source, { home }: Context): Guard[] {
  if (action.kind !== 'shell') return [];
  const commandPrefix = stemOf(action.command).join(' ');
  const path = source.kind === policy ? source.path : `${home}/.gemini/policies/guards.toml`;
  return [
    {
      path,
      keys: ['rule'],
      appends: true,
      value: { toolName: 'run_shell_command', commandPrefix, decision: 'deny', priority: 999 },
      shown: `deny ${commandPrefix}${path === source.path ? '' : ' to your own policies'}`,
    },
  ];
}

export const gemini: Agent<GeminiRule> = {
  id: 'gemini',
  name: 'Gemini CLI',
  version: '0.72.0',
  actions: ALL_ACTIONS,
  kinds: [settings, policy],
  skips,
  compile,
  slips,
  guardsFor,
};
