import { contains } from '../../base/paths.ts';
import { commentedJson, toml } from '../../formats/index.ts';
import { type Action, machineOf } from '../../model/action.ts';
import { ALL_ACTIONS, type Agent, type Context, type Guard } from '../../model/agent.ts';
import { type Source, type SourceKind, inProject } from '../../model/source.ts';
import { stemOf } from '../guard-stem.ts';
import { loginKind } from '../logins.ts';
import { otherFiles, unparsedFiles } from '../unknown-files.ts';
import { compile } from './decide.ts';
import { envKinds } from './env-files.ts';
import { launcher } from './flags.ts';
import { ignoreFile } from './ignore-file.ts';
import { plugins, subagents } from './plugins.ts';
import { namesUsersPolicies } from './policy-paths.ts';
import { readPolicy } from './policy.ts';
import { files, home, profile } from './profile.ts';
import { type GeminiRule, policyPathsIn } from './ranking.ts';
import { readSettings } from './settings.ts';
import { slips } from './slips.ts';
import { trustedFolders } from './trusted-folders.ts';
import { writer } from './write.ts';

const PATH_LISTS = ['policyPaths', 'adminPolicyPaths'];
/** A policy right in the folder that is loaded by default. */
const IN_OWN_FOLDER = /\/\.gemini\/policies\/[^/]+$/;

const policy: SourceKind<GeminiRule> = {
  format: toml,
  onFault: 'dropped',
  locations: files.policies,
  read: readPolicy,
};

const settings: SourceKind<GeminiRule> = {
  format: commentedJson,
  onFault: 'stops',
  locations: files.settings,
  read(root, reading) {
    readSettings(root, reading);
    for (const grant of reading.source.grants) {
      if (grant.role === 'entry' && PATH_LISTS.includes(grant.key) && !namesUsersPolicies(grant)) {
        reading.source.includes.push({ path: grant.value, kind: policy, inFolder: '*.toml' });
      }
    }
  },
};

const sandboxFiles = unparsedFiles<GeminiRule>(
  ['.gemini/sandbox.Dockerfile', '.gemini/sandbox.bashrc', '.gemini/sandbox-macos-*.sb'],
  "it shapes Gemini CLI's sandbox, and Grantwatch does not read it",
);

function skips(source: Source, sources: readonly Source[], context: Context): string | undefined {
  if (source.kind !== policy || source.scope === 'managed') return undefined;
  const grants = sources.flatMap((each) => each.grants);
  const own = policyPathsIn(grants, 'policyPaths', context);
  const admin = policyPathsIn(grants, 'adminPolicyPaths', context);
  if ([...own, ...admin].some((path) => contains(path, source.path))) return undefined;
  if (inProject(source) || !IN_OWN_FOLDER.test(source.path)) {
    return "Gemini CLI does not load a project's policies unless policyPaths names them";
  }
  if (own.length === 0 || grants.some(namesUsersPolicies)) return undefined;
  return "policyPaths loads other policies in place of the user's own";
}

/** Only a policy file can refuse one command, and a project's own is not loaded. */
function guardsFor(action: Action, source: Source, context: Context): Guard[] {
  if (action.kind !== 'shell') return [];
  const commandPrefix = stemOf(action.command).join(' ');
  const isPolicy = source.kind === policy;
  const path = isPolicy ? source.path : `${home(machineOf(context))}/policies/guards.toml`;
  return [
    {
      path,
      keys: ['rule'],
      appends: true,
      value: { toolName: 'run_shell_command', commandPrefix, decision: 'deny', priority: 999 },
      shown: isPolicy ? `deny ${commandPrefix}` : `deny ${commandPrefix} to your own policies`,
    },
  ];
}

export const gemini: Agent<GeminiRule> = {
  id: profile.id,
  name: profile.name,
  version: '0.72.0',
  actions: ALL_ACTIONS,
  kinds: [
    settings,
    policy,
    subagents,
    ...envKinds,
    loginKind(profile),
    ignoreFile,
    trustedFolders,
    sandboxFiles,
    otherFiles(['.gemini/*.json'], commentedJson),
  ],
  skips,
  plugins,
  compile,
  launcher,
  writer,
  slips,
  guardsFor,
};
