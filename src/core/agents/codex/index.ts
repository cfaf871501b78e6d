import { jsonc, toml } from '../../formats/index.ts';
import type { Action } from '../../model/action.ts';
import { ALL_ACTIONS, type Agent, type Context, type Guard } from '../../model/agent.ts';
import { type Source, type SourceKind, inProject, isDropped } from '../../model/source.ts';
import { stemOf } from '../guard-stem.ts';
import { readHooks } from '../hooks.ts';
import { loginKind } from '../logins.ts';
import { otherFiles, unparsedFiles } from '../unknown-files.ts';
import { type CodexRule, readConfig, readRequirements } from './config.ts';
import { compile, distrust } from './decide.ts';
import { launcher } from './flags.ts';
import { plugins } from './plugins.ts';
import { ROLE_WEIGHT, files, profile } from './profile.ts';
import { readRules, readStrayRules, rulesFormat } from './rules.ts';
import { slips } from './slips.ts';
import { writer } from './write.ts';

const config: SourceKind<CodexRule> = {
  format: toml,
  onFault: 'stops',
  locations: files.config,
  read(root, reading) {
    readConfig(root, reading);
    for (const declared of root.get('agents')?.children ?? []) {
      const path = declared.get('config_file')?.string;
      const placement = { optional: true, weight: ROLE_WEIGHT };
      if (path) reading.source.includes.push({ path, kind: role, from: 'file', placement });
    }
  },
};

/** A custom agent is one more layer of config, for the subagents that take that role. */
const role: SourceKind<CodexRule> = {
  format: toml,
  onFault: 'dropped',
  locations: files.roles,
  read: readConfig,
};

const requirements: SourceKind<CodexRule> = {
  format: toml,
  onFault: 'stops',
  locations: files.requirements,
  read: readRequirements,
};

const rules: SourceKind<CodexRule> = {
  format: rulesFormat,
  onFault: 'dropped',
  locations: files.rules,
  read: readRules,
};

const strayRules: SourceKind<CodexRule> = {
  format: rulesFormat,
  onFault: 'tolerated',
  locations: files.strayRules,
  read: readStrayRules,
};

const hooks: SourceKind<CodexRule> = {
  format: jsonc,
  onFault: 'dropped',
  locations: files.hooks,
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

const environments = unparsedFiles<CodexRule>(
  ['.codex/environments/*.toml'],
  'the Codex app runs its setup script in each new worktree, and Grantwatch does not read it',
);

function skips(source: Source, sources: readonly Source[], context: Context): string | undefined {
  if (inProject(source)) {
    const grants = sources.flatMap((each) => each.grants);
    if (distrust(grants, context)) return 'the project is marked as untrusted';
  }
  if (source.kind === rules && sources.some((other) => other.kind === rules && isDropped(other))) {
    return 'an error in one rules file drops the rules of all';
  }
  return undefined;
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
  id: profile.id,
  name: profile.name,
  version: '0.177.3',
  actions: ALL_ACTIONS,
  inherits: true,
  kinds: [
    config,
    role,
    requirements,
    rules,
    strayRules,
    hooks,
    loginKind(profile),
    environments,
    otherFiles(['.codex/*.json'], jsonc),
    otherFiles(['.codex/*.toml'], toml),
  ],
  skips,
  plugins,
  compile,
  launcher,
  writer,
  slips,
  guardsFor,
};
