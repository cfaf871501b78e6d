// Only a policy file can ask about one command: `tools.confirmationRequired` takes whole tools. A
// project's policy file is loaded where its settings name it.
import type { Policy } from '../../model/policy.ts';
import type { GuardOrder, GuardRule, Loader, Protector, Use } from '../../model/protector.ts';
import { type Source, inProject } from '../../model/source.ts';
import { narrowingRegexes } from '../guard-regexes.ts';
import { POLICY_PATHS, PROJECTS_GUARDS, USERS_POLICIES } from './policy-paths.ts';
import { home } from './profile.ts';
import { SHELL } from './tools.ts';

const DECISIONS = { ask: 'ask_user', deny: 'deny' };
/** Above the approvals that Gemini CLI saves, and with a refusal above a question. */
const PRIORITIES = { ask: 998, deny: 999 };
/** A regex is tried on JSON, where a quote is escaped and a NUL ends each argument of the tool. */
const IN_JSON = { anything: '[^\\x00]*', end: '"', quote: `(\\\\"|'|)` };

export const protector: Protector = {
  file: (scope, machine) =>
    scope === 'user' ? `${home(machine)}/policies/protections.toml` : PROJECTS_GUARDS,
  rules: inPolicy,
  loader: inPolicyPaths,
  refuses: () => true,
  limit: ({ kind }) =>
    kind === 'shell'
      ? 'its rules compare text, and no list of them has every spelling'
      : 'the guards are for commands, and not for files',
};

function inPolicy(uses: readonly Use[], { name, verdict }: GuardOrder): GuardRule[] {
  return narrowingRegexes(uses, IN_JSON).map(({ body, samples }) => ({
    keys: ['rule'],
    appends: true,
    value: {
      description: `Protected: ${name}`,
      toolName: SHELL,
      commandRegex: body,
      decision: DECISIONS[verdict],
      priority: PRIORITIES[verdict],
    },
    verdict,
    samples,
  }));
}

/** It goes by the project's files alone, since a teammate has no others. */
function inPolicyPaths(guards: Source, policy: Policy): Loader | undefined {
  if (!inProject(guards)) return undefined;
  const others = policy.sources.filter((each) => inProject(each) && each.path !== guards.path);
  const shared = policy.with([...others, guards]);
  if (!shared.skipped.has(guards)) return undefined;

  const isFirst = !shared.grants.some(({ role, key }) => role === 'entry' && key === POLICY_PATHS);
  const paths = isFirst ? [USERS_POLICIES, PROJECTS_GUARDS] : [PROJECTS_GUARDS];
  return {
    file: '.gemini/settings.json',
    additions: paths.map((value) => ({ keys: [POLICY_PATHS], appends: true, value })),
  };
}
